/* The nodes of a dynamic BVH: their pool, and the links between parents and children. */
#ifndef FPK_BVH_DYNAMIC_NODES_H
#define FPK_BVH_DYNAMIC_NODES_H

#include "bvh/dynamic_data.h"

/* Returns the index of an empty node with no parent. It must have been reserved. */
uint32_t fpki_node_allocate(fpki_dynamic_bvh *bvh, uint32_t cluster);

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

FPKI_INLINE uint32_t fpki_layers_below(const fpki_layered_node *node) {
    uint32_t layers = 0;
    for (size_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        layers |= node->layers[lane];
    }
    return layers;
}

#endif
