/* A tree over boxes that come, go and move, and that repairs itself a piece at a time.
 *
 * Space is cut into cells of a few hundred items. Each cell has a cluster: a subtree that is
 * refitted where it changes, and rebuilt alone once it is worn. A top tree of the same kind joins
 * the clusters, so a query sees one plain tree. docs/architecture.md has the reasons. */
#ifndef FPK_BVH_DYNAMIC_BVH_H
#define FPK_BVH_DYNAMIC_BVH_H

#include "bvh/build.h"

/* An item's id is its slot, with its layer above. A leaf's link is FPKI_LEAF | id. */
enum { FPKI_SLOT_BITS = 26 };

FPKI_INLINE uint32_t fpki_id_make(uint32_t slot, uint32_t layer) {
    return layer << FPKI_SLOT_BITS | slot;
}

/* Both take an id or a leaf's link. */
FPKI_INLINE uint32_t fpki_id_slot(uint32_t id) {
    return id & ((1U << FPKI_SLOT_BITS) - 1);
}
FPKI_INLINE uint32_t fpki_id_layer(uint32_t id) {
    return id >> FPKI_SLOT_BITS & 31;
}

/* Where an item or a subtree hangs: node index * 8 + lane, or FPKI_WAITING | index. */
typedef uint32_t fpki_place;
#define FPKI_WAITING 0x80000000U
#define FPKI_NOWHERE 0xFFFFFFFFU

/* No node, cluster or cell. */
#define FPKI_NONE 0xFFFFFFFFU

/* What only edits need to know of a node. */
typedef struct fpki_node_state {
    fpki_place parent; /* or the next free node */
    uint32_t cluster;
    float built_girth;
    float growth;        /* of its girth since it was built, as a share */
    uint8_t stale_lanes; /* the child nodes to refit */
    bool stale;
} fpki_node_state;

typedef struct fpki_cluster {
    uint32_t root;  /* a node index; FPKI_NONE while it is empty */
    uint32_t count; /* of items; 0 in the top tree */
    uint32_t node_count;
    float wear;     /* its nodes' growth, and a little for each member that came or went */
    float leap;     /* a longer move than this is better done by taking the item out */
    float girth;    /* when it was last compared with its cell */
    fpki_item home; /* its box when built, and its newcomers' */
    uint32_t next;  /* in the list of worn clusters, or of free ones */
    bool worn;      /* it is in that list */
    uint32_t cell;  /* FPKI_NONE once it is retired: then its items are to move out */
} fpki_cluster;

/* A node of the k-d tree that says which cluster an item belongs in. */
typedef struct fpki_cell {
    fpki_cut cut;                      /* with FPKI_AXIS_NONE, a hash of the slot decides */
    uint32_t halves;                   /* the first of two cells; FPKI_NONE in an uncut cell */
    uint32_t cluster;                  /* FPKI_NONE if it is cut, or has had no items yet */
    float least_keys[4], most_keys[4]; /* of the items that belong in it */
} fpki_cell;

typedef struct fpki_dynamic {
    fpki_tree tree; /* as of the last commit */
    fpk_allocator allocator;
    fpk_jobs jobs;
    fpki_place *places; /* by slot; the owner's array */
    uint32_t count;     /* of items in the clusters */

    fpki_layered_node *nodes;
    fpki_node_state *states;
    uint32_t node_capacity, node_end, node_count, free_node;

    fpki_cluster *clusters; /* the first is the top tree */
    uint32_t cluster_capacity, cluster_end, free_cluster;
    uint32_t first_worn, last_worn, worn_count;
    uint32_t retired_count;
    bool top_is_incomplete; /* some cluster does not hang in it */

    fpki_cell *cells;
    uint32_t cell_capacity, cell_count;
    uint32_t churn; /* signs that the cells no longer fit the items */

    fpki_item *waiting; /* items to insert at the next commit */
    uint32_t waiting_capacity, waiting_count;

    uint64_t edits; /* since the last commit */
    int64_t credit; /* how many items repairs may rebuild */
} fpki_dynamic;

/* Notes that a node's box has changed, on the path that the next refit takes to it. The first step
 * is taken even if it is stale already: that costs less than a branch that cannot be predicted. */
FPKI_INLINE void fpki_mark_stale(fpki_dynamic *tree, uint32_t node) {
    fpki_node_state *state = &tree->states[node];
    do {
        const fpki_place parent = state->parent;
        state->stale = true;
        if (parent != FPKI_NOWHERE) {
            state = &tree->states[parent / FPKI_WIDTH];
            state->stale_lanes |= (uint8_t)(1U << parent % FPKI_WIDTH);
        }
    } while (!state->stale);
}

void fpki_dynamic_init(fpki_dynamic *tree, const fpk_allocator *allocator, const fpk_jobs *jobs);
void fpki_dynamic_release(fpki_dynamic *tree);
uint64_t fpki_dynamic_bytes(const fpki_dynamic *tree);

/* Makes room for that many more fpki_dynamic_add calls. */
bool fpki_dynamic_reserve(fpki_dynamic *tree, uint32_t count);
void fpki_dynamic_add(fpki_dynamic *tree, fpki_bounds bounds, uint32_t id);

/* These take a slot that is in this tree, and cannot fail. */
void fpki_dynamic_remove(fpki_dynamic *tree, uint32_t slot);
void fpki_dynamic_leap(fpki_dynamic *tree, uint32_t slot, fpki_bounds bounds);

FPKI_INLINE void fpki_dynamic_nudge(fpki_dynamic *tree, fpki_place place, fpki_bounds bounds) {
    fpki_lane_set_bounds(&tree->nodes[place / FPKI_WIDTH].node, place % FPKI_WIDTH, bounds);
    fpki_mark_stale(tree, place / FPKI_WIDTH);
    tree->edits++;
}

/* Fetches what a move of the item in that place will touch. */
FPKI_INLINE void fpki_dynamic_prefetch(const fpki_dynamic *tree, fpki_place place) {
    if ((place & FPKI_WAITING) == 0) {
        const fpki_node *node = &tree->nodes[place / FPKI_WIDTH].node;
        fpki_prefetch_bytes(node->planes, sizeof node->planes);
        fpki_prefetch(&tree->states[place / FPKI_WIDTH]);
    }
}

/* A short move leaves the item in its lane. */
FPKI_INLINE void fpki_dynamic_move(fpki_dynamic *tree, uint32_t slot, fpki_bounds bounds) {
    const fpki_place place = tree->places[slot];
    if (!FPKI_RARELY((place & FPKI_WAITING) != 0)) {
        const uint32_t node = place / FPKI_WIDTH;
        const fpki_bounds before = fpki_lane_bounds(&tree->nodes[node].node, place % FPKI_WIDTH);
        const f32x8 leap = f32x8_splat(tree->clusters[tree->states[node].cluster].leap);
        if (!FPKI_RARELY(!fpki_bounds_holds(f32x8_add(before, leap), bounds))) {
            fpki_dynamic_nudge(tree, place, bounds);
            return;
        }
    }
    fpki_dynamic_leap(tree, slot, bounds);
}

/* False if memory ran out. No item is lost, and edits and another commit may follow. */
bool fpki_dynamic_commit(fpki_dynamic *tree);

#endif
