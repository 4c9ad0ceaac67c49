/* Refits the dirty paths of a dynamic BVH, and measures how far its clusters have degraded. */
#ifndef FPK_BVH_DYNAMIC_REFIT_H
#define FPK_BVH_DYNAMIC_REFIT_H

#include "bvh/dynamic_data.h"

/* Updates the dirty AABBs and layer masks in a subtree, frees the nodes that are empty or hold one
 * proxy, and queues the clusters that need a rebuild. Returns false if the subtree's own root was
 * freed. */
bool fpki_refit(fpki_dynamic_bvh *bvh, uint32_t node);

/* Growth is relative to each node, so that one huge object cannot mask the drift of small ones. */
FPKI_INLINE void fpki_record_growth(fpki_dynamic_bvh *bvh, fpki_node_state *state,
                                    fpki_aabb bounds) {
    const float sum = fpki_aabb_extent_sum(bounds);
    if (state->built_extent_sum == 0) {
        state->built_extent_sum = sum;
    }
    /* These are vectors since scalar code would branch, and unpredictably. A NaN becomes 16. */
    const f32x4 ratio = f32x4_min(f32x4_splat(sum / state->built_extent_sum), f32x4_splat(16));
    const float growth = f32x4_x(f32x4_max(ratio, f32x4_splat(1))) - 1;
    bvh->clusters[state->cluster].degradation += growth - state->growth;
    state->growth = growth;
}

#endif
