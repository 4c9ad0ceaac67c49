/* The parts of a dynamic tree: its nodes, the clusters that they form, and the cells of space.
 * Only the functions that return a bool allocate; when one fails, no item is lost, though a
 * rebuild may leave some on the waiting list. */
#ifndef FPK_BVH_DYNAMIC_CLUSTERS_H
#define FPK_BVH_DYNAMIC_CLUSTERS_H

#include "bvh/dynamic_bvh.h"

enum {
    FPKI_TOP_CLUSTER = 0, /* the cluster whose members are clusters */
    /* Large enough that the top tree is cheap, small enough that no rebuild stalls a frame. */
    FPKI_CLUSTER_SIZE = 512,
    FPKI_CLUSTER_DEPTH = 6,
    FPKI_TOP_DEPTH = FPKI_BVH_MAX_DEPTH - FPKI_CLUSTER_DEPTH,
    FPKI_LAYERED_UNITS = sizeof(fpki_layered_node) / FPKI_NODE_REF_UNIT
};

/* A cluster is worn when its nodes have grown by this share on average. */
#define FPKI_DEGRADATION_LIMIT 0.125F
/* The wear of a member that comes or goes, in nodes. */
#define FPKI_DEGRADATION_PER_EDIT 0.1F

FPKI_INLINE fpki_node_ref fpki_dynamic_node_ref(uint32_t node) {
    return node * FPKI_LAYERED_UNITS;
}
FPKI_INLINE uint32_t fpki_dynamic_node_index(fpki_node_ref ref) {
    return ref / FPKI_LAYERED_UNITS;
}

FPKI_INLINE bool fpki_degradation_exceeds(const fpki_cluster *cluster, float tolerances) {
    return cluster->degradation >
           tolerances * FPKI_DEGRADATION_LIMIT * (float)(cluster->node_count + 2);
}

/* ---- nodes.c */

/* Makes room for that many calls of fpki_node_allocate. */
bool fpki_nodes_reserve(fpki_dynamic_bvh *bvh, size_t count);
void fpki_nodes_release(fpki_dynamic_bvh *bvh);

/* An empty node that hangs nowhere. */
uint32_t fpki_node_allocate(fpki_dynamic_bvh *bvh, uint32_t cluster);

/* Takes it off its parent, and frees it. Its children are the caller's business. */
void fpki_node_free(fpki_dynamic_bvh *bvh, uint32_t node);

/* Puts an item or a node in a lane. */
void fpki_set_child(fpki_dynamic_bvh *bvh, fpki_location place, fpki_node_ref ref,
                    fpki_aabb bounds);
void fpki_clear_child(fpki_dynamic_bvh *bvh, fpki_location place);

/* Updates the stale boxes below a node and the wear of their clusters, and drops empty nodes.
 * False if the node itself was empty. */
bool fpki_refit(fpki_dynamic_bvh *bvh, uint32_t node);

/* ---- cluster.c */

bool fpki_cluster_create(fpki_dynamic_bvh *bvh, uint32_t cell, uint32_t *cluster);
void fpki_cluster_destroy(fpki_dynamic_bvh *bvh, uint32_t cluster);

/* Puts the cluster at the end of the queue for a rebuild, unless it is there. */
void fpki_cluster_queue_rebuild(fpki_dynamic_bvh *bvh, uint32_t cluster);

/* Sees, from its root's new bounds, whether it is worn. */
void fpki_cluster_review(fpki_dynamic_bvh *bvh, uint32_t cluster, fpki_aabb bounds);

/* Adds a member near its like, with two nodes at most. False if the cluster would get too deep. */
bool fpki_cluster_insert(fpki_dynamic_bvh *bvh, uint32_t cluster, fpki_node_ref member,
                         fpki_aabb bounds);

/* Empties it but for a bare root. Its items go to the end of the waiting list, which has room;
 * their places are left stale. */
void fpki_cluster_dissolve(fpki_dynamic_bvh *bvh, uint32_t cluster);

/* Gives an empty cluster the builder's nodes, and takes one more at most. In the top tree, the
 * items' ids are the clusters' root nodes. */
void fpki_cluster_attach_subtree(fpki_dynamic_bvh *bvh, uint32_t cluster,
                                 const fpki_bvh_node *nodes, uint32_t prim_count);

/* ---- cells.c */

/* Leaves one cell for all of space, and retires every cluster. */
bool fpki_cells_reset(fpki_dynamic_bvh *bvh);

/* The uncut cell that the item belongs in. */
uint32_t fpki_cell_of(const fpki_dynamic_bvh *bvh, const fpki_prim_ref *prim);

/* Creates the cell's cluster if it has none. */
bool fpki_cell_cluster(fpki_dynamic_bvh *bvh, uint32_t cell, uint32_t *cluster);

FPKI_INLINE bool fpki_cell_contains(const fpki_cell *cell, const fpki_prim_ref *prim) {
    const f32x4 keys = fpki_prim_ref_keys(prim);
    return (f32x4_le(f32x4_load(cell->min_keys), keys) &
            f32x4_le(keys, f32x4_load(cell->max_keys))) == 0xF;
}

/* Cuts an uncut cell until no part has over `limit` of the items, which it reorders. `settle` gets
 * each part, in the items' order; it may be NULL. */
typedef struct fpki_division {
    uint32_t limit;
    bool (*settle)(void *context, uint32_t cell, fpki_prim_ref *prims, uint32_t count);
    void *context;
} fpki_division;

bool fpki_cell_divide(fpki_dynamic_bvh *bvh, uint32_t cell, fpki_prim_ref *prims, uint32_t count,
                      const fpki_division *division);

/* Cuts space anew for where the items are now, from a sample of them. */
bool fpki_cells_renew(fpki_dynamic_bvh *bvh);

/* ---- rebuild.c */

/* Each leaves the items that have strayed from their cells on the waiting list. */
bool fpki_rebuild_clusters(fpki_dynamic_bvh *bvh, const uint32_t *clusters, uint32_t count);
bool fpki_rebuild_all(fpki_dynamic_bvh *bvh);
bool fpki_rebuild_top(fpki_dynamic_bvh *bvh);

enum { FPKI_CLUSTERS_AT_ONCE = 16 };

#endif
