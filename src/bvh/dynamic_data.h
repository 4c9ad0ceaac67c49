/* The data of a dynamic BVH, which holds AABBs that are added, removed and moved.
 *
 * A proxy is one such AABB with its ID. A k-d tree divides space into cells of a few hundred
 * proxies. Each cell has a cluster: a subtree that is refitted where it changes, and rebuilt alone
 * once it has degraded. The top cluster joins the others' roots, so queries see one plain BVH.
 * docs/architecture.md gives the policy, and dynamic_bvh.h the operations. */
#ifndef FPK_BVH_DYNAMIC_DATA_H
#define FPK_BVH_DYNAMIC_DATA_H

#include "bvh/dynamic_plan.h"

enum {
    FPKI_TOP_CLUSTER = 0,
    /* A rebuild leaves at most this many proxies in a cluster: enough to keep the top cluster
     * small, and few enough that no rebuild stalls a frame. */
    FPKI_CLUSTER_SIZE = 512,
    FPKI_CLUSTER_DEPTH = 6,
    FPKI_TOP_DEPTH = FPKI_BVH_MAX_DEPTH - FPKI_CLUSTER_DEPTH,
    FPKI_LAYERED_UNITS = sizeof(fpki_layered_node) / FPKI_NODE_REF_UNIT
};

/* A cluster needs a rebuild once its nodes' extent sums have grown by this fraction on average. */
#define FPKI_DEGRADATION_LIMIT 0.125F
/* An insertion or a removal degrades a cluster as much as one node's growth by this fraction. */
#define FPKI_DEGRADATION_PER_EDIT 0.01F
/* A node beyond what its proxies need counts this much, as does an edit of the top cluster. */
#define FPKI_DEGRADATION_PER_NODE 0.18F
/* One proxy fills this part of a node. */
#define FPKI_NODES_PER_PROXY (1.0F / (FPKI_BVH_WIDTH - 1))
/* A node that has grown by less than this fraction is not stretched: see fpki_is_stretched. */
#define FPKI_REINSERT_GROWTH 0.3F

/* A proxy's ID is its owner's slot number, with its layer in the bits above. Its leaf reference is
 * FPKI_LEAF_BIT | ID. */
enum { FPKI_SLOT_BITS = 26 };

FPKI_INLINE uint32_t fpki_proxy_id(uint32_t slot, uint32_t layer) {
    return layer << FPKI_SLOT_BITS | slot;
}

/* fpki_proxy_slot and fpki_proxy_layer take an ID or a leaf reference. */
FPKI_INLINE uint32_t fpki_proxy_slot(uint32_t id) {
    return id & ((1U << FPKI_SLOT_BITS) - 1);
}
FPKI_INLINE uint32_t fpki_proxy_layer(uint32_t id) {
    return id >> FPKI_SLOT_BITS & 31;
}

/* Where a proxy or a node is stored: its parent's index * FPKI_BVH_WIDTH + its lane, or else
 * FPKI_PENDING_BIT | its index in the pending list. */
typedef uint32_t fpki_location;
#define FPKI_PENDING_BIT 0x80000000U
#define FPKI_NO_LOCATION 0xFFFFFFFFU

/* The index of no node, cluster, cell or slot. */
#define FPKI_NONE 0xFFFFFFFFU

/* The part of a node that only edits read, which is kept out of the queries' cache lines. */
typedef struct fpki_node_state {
    fpki_location parent; /* in a free node, the index of the next free node */
    uint32_t cluster;     /* FPKI_NONE in a free node */
    float built_extent_sum;
    float growth;        /* of the extent sum since the build, as a fraction */
    uint8_t dirty_lanes; /* the child nodes that need a refit */
    uint8_t far_lanes;   /* during a refresh, the proxies that are to be reinserted */
    bool dirty;          /* this node needs a refit */
    uint8_t tags;        /* the union of the owner's tags on the proxies below, or 0 if unknown */
} fpki_node_state;

typedef struct fpki_cluster {
    uint32_t root;  /* a node index, or FPKI_NONE while the cluster is empty */
    uint32_t count; /* of proxies; 0 in the top cluster */
    uint32_t node_count;
    float degradation;          /* its nodes' growth, its edits and its surplus nodes */
    float reinsert_distance;    /* a proxy that moves further in one edit is reinserted */
    float reviewed_extent_sum;  /* its size at the last growth that cell_misfit counted */
    fpki_prim_ref built_bounds; /* its AABB when it was built, widened by insertions */
    uint32_t next;              /* in the rebuild queue, or in the free list */
    bool needs_rebuild;         /* it is in the rebuild queue */
    bool is_in_top_plan;        /* it has had a root since the top cluster's plan was started */
    uint32_t cell; /* FPKI_NONE in a retired cluster, whose proxies are to move to other clusters */
} fpki_cluster;

/* A node of the k-d tree that assigns proxies to clusters. No query reads it. */
typedef struct fpki_cell {
    fpki_sah_split split; /* with FPKI_AXIS_NONE, a hash of the slot chooses the side */
    uint32_t left;        /* the right cell follows the left; FPKI_NONE in a leaf cell */
    uint32_t cluster;     /* FPKI_NONE in an inner cell, and in one that has had no proxies */
    float min_keys[4], max_keys[4]; /* the cell's range of fpki_prim_ref_keys */
} fpki_cell;

/* A future cell, with its range of the samples. */
typedef struct fpki_planned_cell {
    uint32_t first, count, depth;
    fpki_sah_split split;
} fpki_planned_cell;

/* New cells that are being made over several commits: see bvh/dynamic_renewal.h. */
typedef struct fpki_cell_renewal {
    fpki_prim_ref *samples; /* NULL unless a renewal is under way */
    uint32_t sample_capacity, sample_count;
    uint32_t sampled_runs;    /* of nodes; each may give one sample */
    fpki_planned_cell *cells; /* in breadth-first order, which is also their future numbering */
    uint32_t cell_capacity, cell_count;
    uint32_t next_cell;   /* the first that has yet to be split or left as a leaf */
    uint32_t max_samples; /* in a leaf cell */
} fpki_cell_renewal;

typedef struct fpki_dynamic_bvh {
    fpki_bvh committed; /* the root and bounds that queries use; its nodes are `nodes` */
    fpk_allocator allocator;
    fpk_jobs jobs;
    fpki_location *locations; /* of the proxies, by slot; the owner allocates this array */
    uint32_t count;           /* of proxies in clusters, so not the pending ones */
    /* The tags of a node whose proxies have changed: those that every proxy has, or else 0. */
    uint8_t common_tags;

    fpki_layered_node *nodes;
    fpki_node_state *states;
    uint32_t node_capacity, node_end, node_count, free_node;

    fpki_cluster *clusters;
    uint32_t cluster_capacity, cluster_end, free_cluster;
    uint32_t rebuild_queue_head, rebuild_queue_tail, rebuild_queue_length;
    uint32_t retired_count;
    bool top_is_incomplete; /* a full rebuild has yet to join its clusters */
    fpki_plan top_plan;     /* of a rebuild that is under way, if `prims` is not NULL */
    size_t top_plan_bytes;  /* one allocation holds the plan's arrays and scratch memory */

    fpki_cell *cells;
    uint32_t cell_capacity, cell_count;
    uint32_t cell_misfit; /* cells that have split, emptied or overgrown since they were made */
    fpki_cell_renewal renewal;

    fpki_prim_ref *pending; /* the proxies to insert at the next commit */
    uint32_t pending_capacity, pending_count;

    uint64_t edits;        /* since the last commit that succeeded */
    int64_t repair_budget; /* how many proxies rebuilds may still process; negative if overspent */
} fpki_dynamic_bvh;

FPKI_INLINE fpki_node_ref fpki_dynamic_node_ref(uint32_t index) {
    return index * FPKI_LAYERED_UNITS;
}
FPKI_INLINE uint32_t fpki_dynamic_node_index(fpki_node_ref ref) {
    return ref / FPKI_LAYERED_UNITS;
}

/* Returns whether the cluster has degraded by more than `factor` times the limit. */
FPKI_INLINE bool fpki_degradation_exceeds(const fpki_cluster *cluster, float factor) {
    return cluster->degradation >
           factor * FPKI_DEGRADATION_LIMIT * (float)(cluster->node_count + 2);
}

FPKI_INLINE void fpki_cluster_set_built_bounds(fpki_cluster *cluster, fpki_aabb bounds) {
    fpki_prim_ref_set(&cluster->built_bounds, bounds, 0);
    cluster->reinsert_distance = 0.25F * cluster->built_bounds.size;
}

/* Returns whether a child is an inner node of the same cluster. Any other child is a member: a
 * proxy or, in the top cluster, another cluster's root. */
FPKI_INLINE bool fpki_is_cluster_node(const fpki_dynamic_bvh *bvh, uint32_t cluster,
                                      fpki_node_ref ref) {
    return fpki_is_node(ref) && bvh->states[fpki_dynamic_node_index(ref)].cluster == cluster;
}

#endif
