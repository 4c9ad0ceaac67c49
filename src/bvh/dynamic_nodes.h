/* The nodes of a dynamic BVH: their pool, and the links between parents and children. */
#ifndef FPK_BVH_DYNAMIC_NODES_H
#define FPK_BVH_DYNAMIC_NODES_H

#include "bvh/dynamic_data.h"

/* Returns the index of an empty node with no parent. It must have been reserved. */
uint32_t fpki_node_allocate(fpki_dynamic_bvh *bvh, uint32_t cluster);

/* Takes `count` reserved nodes and returns the first. Each one's `parent` is the index of the next,
 * and the caller must set all else. */
uint32_t fpki_node_allocate_chain(fpki_dynamic_bvh *bvh, uint32_t cluster, uint32_t count);

/* Detaches the node from its parent and frees it. The caller deals with its children. */
void fpki_node_free(fpki_dynamic_bvh *bvh, uint32_t node);

/* Stores a proxy or a node in a lane, records its location, and marks the parent dirty. */
void fpki_set_child(fpki_dynamic_bvh *bvh, fpki_location location, fpki_node_ref child,
                    fpki_aabb bounds);
void fpki_clear_child(fpki_dynamic_bvh *bvh, fpki_location location);

/* Marks a node and the path above it for the next refit. The first step is taken even if the node
 * is dirty already, which costs less than an unpredictable branch. */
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

/* Returns a bit for each lane that has a child. An empty lane's AABB starts at +infinity. */
FPKI_INLINE uint32_t fpki_used_lanes(const fpki_bvh_node *node) {
    return f32x8_lt(f32x8_load(node->planes[0][0]), f32x8_splat(INFINITY));
}

FPKI_INLINE uint32_t fpki_layers_below(const fpki_layered_node *node) {
    uint64_t pairs[FPKI_BVH_WIDTH / 2];
    memcpy(pairs, node->layers, sizeof pairs);
    const uint64_t all = pairs[0] | pairs[1] | pairs[2] | pairs[3];
    return (uint32_t)(all | all >> 32);
}

/* Stores the AABBs of all eight lanes, and returns their union. */
FPKI_INLINE fpki_aabb fpki_set_child_aabbs(fpki_bvh_node *node,
                                           const fpki_aabb bounds[FPKI_BVH_WIDTH]) {
    fpki_aabb all = fpki_aabb_empty();
    for (size_t first = 0; first < FPKI_BVH_WIDTH; first += 4) {
        f32x8 rows[4] = {bounds[first], bounds[first + 1], bounds[first + 2], bounds[first + 3]};
        all = f32x8_max3(all, f32x8_max(rows[0], rows[1]), f32x8_max(rows[2], rows[3]));
        f32x8_transpose_halves(rows);
        for (size_t axis = 0; axis < 3; axis++) {
            f32x4_store(&node->planes[axis][0][first], f32x4_negate(f32x8_low(rows[axis])));
            f32x4_store(&node->planes[axis][1][first], f32x8_high(rows[axis]));
        }
    }
    return all;
}

#endif
