/* The edits of a dynamic BVH. Queries see none of them until fpki_dynamic_bvh_commit, and must not
 * run before it. dynamic_data.h describes the structure. */
#ifndef FPK_BVH_DYNAMIC_BVH_H
#define FPK_BVH_DYNAMIC_BVH_H

#include "bvh/dynamic_commit.h"
#include "bvh/dynamic_memory.h"
#include "bvh/dynamic_nodes.h"

/* The owner must then set `locations`. */
void fpki_dynamic_bvh_init(fpki_dynamic_bvh *bvh, const fpk_allocator *allocator,
                           const fpk_jobs *jobs);

/* Adds a proxy, for which fpki_reserve_pending must have made room. */
void fpki_dynamic_bvh_add(fpki_dynamic_bvh *bvh, fpki_aabb bounds, uint32_t id);

/* The functions below take the slot of a proxy that is in this BVH, and cannot fail. */

void fpki_dynamic_bvh_remove(fpki_dynamic_bvh *bvh, uint32_t slot);

/* Makes the proxy pending, so that the commit inserts it where it now belongs. */
void fpki_dynamic_bvh_reinsert(fpki_dynamic_bvh *bvh, uint32_t slot, fpki_aabb bounds);

FPKI_INLINE void fpki_dynamic_bvh_update_in_place(fpki_dynamic_bvh *bvh, fpki_location location,
                                                  fpki_aabb bounds) {
    const uint32_t node = location / FPKI_BVH_WIDTH;
    fpki_set_child_aabb(&bvh->nodes[node].node, location % FPKI_BVH_WIDTH, bounds);
    fpki_mark_dirty(bvh, node);
    bvh->edits++;
}

/* Returns whether a proxy that moves in this node is likely to be what has stretched it. Left
 * there, a few proxies that move in every frame would keep their whole cluster in repair. */
FPKI_INLINE bool fpki_is_stretched(const fpki_node_state *state, float reinsert_distance) {
    return state->growth > FPKI_REINSERT_GROWTH && !state->dirty &&
           state->growth * state->built_extent_sum > 0.8F * reinsert_distance;
}

/* A short move updates the proxy in place. A long one, or one in a stretched node, reinserts it. */
FPKI_INLINE bool fpki_can_move_in_place(const fpki_dynamic_bvh *bvh, fpki_location location,
                                        fpki_aabb bounds) {
    if (FPKI_UNLIKELY((location & FPKI_PENDING_BIT) != 0)) {
        return false;
    }
    const uint32_t node = location / FPKI_BVH_WIDTH;
    const fpki_aabb before = fpki_child_aabb(&bvh->nodes[node].node, location % FPKI_BVH_WIDTH);
    const float distance = bvh->clusters[bvh->states[node].cluster].reinsert_distance;
    const bool is_short = fpki_aabb_contains(f32x8_add(before, f32x8_splat(distance)), bounds);
    return !FPKI_UNLIKELY(!is_short || fpki_is_stretched(&bvh->states[node], distance));
}

FPKI_INLINE void fpki_dynamic_bvh_move(fpki_dynamic_bvh *bvh, uint32_t slot, fpki_aabb bounds) {
    const fpki_location location = bvh->locations[slot];
    if (fpki_can_move_in_place(bvh, location, bounds)) {
        fpki_dynamic_bvh_update_in_place(bvh, location, bounds);
    } else {
        fpki_dynamic_bvh_reinsert(bvh, slot, bounds);
    }
}

/* Prefetches what a move of the proxy at that location will touch. */
FPKI_INLINE void fpki_dynamic_bvh_prefetch(const fpki_dynamic_bvh *bvh, fpki_location location) {
    if ((location & FPKI_PENDING_BIT) == 0) {
        const fpki_bvh_node *node = &bvh->nodes[location / FPKI_BVH_WIDTH].node;
        fpki_prefetch_bytes(node, sizeof(fpki_layered_node));
        fpki_prefetch(&bvh->states[location / FPKI_BVH_WIDTH]);
    }
}

#endif
