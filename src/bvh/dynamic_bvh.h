/* A tree over boxes that come, go and move, and that repairs itself a piece at a time.
 *
 * Space is cut into cells of a few hundred items. Each cell has a cluster: a subtree that is
 * refitted where it changes, and rebuilt alone once it is worn. A top tree of the same kind joins
 * the clusters, so a query sees one plain tree. docs/architecture.md has the reasons. */
#ifndef FPK_BVH_DYNAMIC_BVH_H
#define FPK_BVH_DYNAMIC_BVH_H

#include "bvh/build.h"

/* An item's id is its slot, with its layer above. A leaf's link is FPKI_LEAF_BIT | id. */
enum { FPKI_SLOT_BITS = 26 };

FPKI_INLINE uint32_t fpki_proxy_id(uint32_t slot, uint32_t layer) {
    return layer << FPKI_SLOT_BITS | slot;
}

/* Both take an id or a leaf's link. */
FPKI_INLINE uint32_t fpki_proxy_slot(uint32_t id) {
    return id & ((1U << FPKI_SLOT_BITS) - 1);
}
FPKI_INLINE uint32_t fpki_proxy_layer(uint32_t id) {
    return id >> FPKI_SLOT_BITS & 31;
}

/* Where an item or a subtree hangs: node index * 8 + lane, or FPKI_PENDING_BIT | index. */
typedef uint32_t fpki_location;
#define FPKI_PENDING_BIT 0x80000000U
#define FPKI_NO_LOCATION 0xFFFFFFFFU

/* No node, cluster or cell. */
#define FPKI_NONE 0xFFFFFFFFU

/* What only edits need to know of a node. */
typedef struct fpki_node_state {
    fpki_location parent; /* or the next free node */
    uint32_t cluster;
    float built_extent_sum;
    float growth;        /* of its girth since it was built, as a share */
    uint8_t dirty_lanes; /* the child nodes to refit */
    bool dirty;
} fpki_node_state;

typedef struct fpki_cluster {
    uint32_t root;  /* a node index; FPKI_NONE while it is empty */
    uint32_t count; /* of items; 0 in the top tree */
    uint32_t node_count;
    float degradation;       /* its nodes' growth, and a little for each member that came or went */
    float reinsert_distance; /* a longer move than this is better done by taking the item out */
    float extent_sum;        /* when it was last compared with its cell */
    fpki_prim_ref built_bounds; /* its box when built, and its newcomers' */
    uint32_t next;              /* in the list of worn clusters, or of free ones */
    bool needs_rebuild;         /* it is in that list */
    uint32_t cell;              /* FPKI_NONE once it is retired: then its items are to move out */
} fpki_cluster;

/* A node of the k-d tree that says which cluster an item belongs in. */
typedef struct fpki_cell {
    fpki_sah_split cut;             /* with FPKI_AXIS_NONE, a hash of the slot decides */
    uint32_t halves;                /* the first of two cells; FPKI_NONE in an uncut cell */
    uint32_t cluster;               /* FPKI_NONE if it is cut, or has had no items yet */
    float min_keys[4], max_keys[4]; /* of the items that belong in it */
} fpki_cell;

typedef struct fpki_dynamic_bvh {
    fpki_bvh bvh; /* as of the last commit */
    fpk_allocator allocator;
    fpk_jobs jobs;
    fpki_location *locations; /* by slot; the owner's array */
    uint32_t count;           /* of items in the clusters */

    fpki_layered_node *nodes;
    fpki_node_state *states;
    uint32_t node_capacity, node_end, node_count, free_node;

    fpki_cluster *clusters; /* the first is the top tree */
    uint32_t cluster_capacity, cluster_end, free_cluster;
    uint32_t rebuild_queue_head, rebuild_queue_tail, rebuild_queue_length;
    uint32_t retired_count;
    bool top_is_incomplete; /* some cluster does not hang in it */

    fpki_cell *cells;
    uint32_t cell_capacity, cell_count;
    uint32_t cell_misfit; /* signs that the cells no longer fit the items */

    fpki_prim_ref *pending; /* items to insert at the next commit */
    uint32_t pending_capacity, pending_count;

    uint64_t edits;        /* since the last commit */
    int64_t repair_budget; /* how many items repairs may rebuild */
} fpki_dynamic_bvh;

/* Notes that a node's box has changed, on the path that the next refit takes to it. The first step
 * is taken even if it is stale already: that costs less than a branch that cannot be predicted. */
FPKI_INLINE void fpki_mark_dirty(fpki_dynamic_bvh *bvh, uint32_t node) {
    fpki_node_state *state = &bvh->states[node];
    do {
        const fpki_location parent = state->parent;
        state->dirty = true;
        if (parent != FPKI_NO_LOCATION) {
            state = &bvh->states[parent / FPKI_BVH_WIDTH];
            state->dirty_lanes |= (uint8_t)(1U << parent % FPKI_BVH_WIDTH);
        }
    } while (!state->dirty);
}

void fpki_dynamic_bvh_init(fpki_dynamic_bvh *bvh, const fpk_allocator *allocator,
                           const fpk_jobs *jobs);
void fpki_dynamic_bvh_release(fpki_dynamic_bvh *bvh);
uint64_t fpki_dynamic_bvh_bytes(const fpki_dynamic_bvh *bvh);

/* Makes room for that many more fpki_dynamic_bvh_add calls. */
bool fpki_dynamic_bvh_reserve(fpki_dynamic_bvh *bvh, uint32_t count);
void fpki_dynamic_bvh_add(fpki_dynamic_bvh *bvh, fpki_aabb bounds, uint32_t id);

/* These take a slot that is in this tree, and cannot fail. */
void fpki_dynamic_bvh_remove(fpki_dynamic_bvh *bvh, uint32_t slot);
void fpki_dynamic_bvh_reinsert(fpki_dynamic_bvh *bvh, uint32_t slot, fpki_aabb bounds);

FPKI_INLINE void fpki_dynamic_bvh_update_in_place(fpki_dynamic_bvh *bvh, fpki_location place,
                                                  fpki_aabb bounds) {
    fpki_set_child_aabb(&bvh->nodes[place / FPKI_BVH_WIDTH].node, place % FPKI_BVH_WIDTH, bounds);
    fpki_mark_dirty(bvh, place / FPKI_BVH_WIDTH);
    bvh->edits++;
}

/* Fetches what a move of the item in that place will touch. */
FPKI_INLINE void fpki_dynamic_bvh_prefetch(const fpki_dynamic_bvh *bvh, fpki_location place) {
    if ((place & FPKI_PENDING_BIT) == 0) {
        const fpki_bvh_node *node = &bvh->nodes[place / FPKI_BVH_WIDTH].node;
        fpki_prefetch_bytes(node->planes, sizeof node->planes);
        fpki_prefetch(&bvh->states[place / FPKI_BVH_WIDTH]);
    }
}

/* A short move leaves the item in its lane. */
FPKI_INLINE void fpki_dynamic_bvh_move(fpki_dynamic_bvh *bvh, uint32_t slot, fpki_aabb bounds) {
    const fpki_location place = bvh->locations[slot];
    if (!FPKI_UNLIKELY((place & FPKI_PENDING_BIT) != 0)) {
        const uint32_t node = place / FPKI_BVH_WIDTH;
        const fpki_aabb before = fpki_child_aabb(&bvh->nodes[node].node, place % FPKI_BVH_WIDTH);
        const f32x8 reinsert_distance =
            f32x8_splat(bvh->clusters[bvh->states[node].cluster].reinsert_distance);
        if (!FPKI_UNLIKELY(!fpki_aabb_contains(f32x8_add(before, reinsert_distance), bounds))) {
            fpki_dynamic_bvh_update_in_place(bvh, place, bounds);
            return;
        }
    }
    fpki_dynamic_bvh_reinsert(bvh, slot, bounds);
}

/* False if memory ran out. No item is lost, and edits and another commit may follow. */
bool fpki_dynamic_bvh_commit(fpki_dynamic_bvh *bvh);

#endif
