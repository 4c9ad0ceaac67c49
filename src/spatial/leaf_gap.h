/* A lower bound, in floats, on the distance between two leaves: the gap between their vertices
 * along the line between their centres. */
#ifndef FPK_SPATIAL_LEAF_GAP_H
#define FPK_SPATIAL_LEAF_GAP_H

#include "spatial/leaf_hull.h"
#include "spatial/pair_search.h"

/* Returns, in each lane, the farthest that some of the vertices advance along a direction in the
 * first frame. */
FPKI_INLINE f32x8 fpki_leaf_advances(const fpki_gap_side *side, fpki_leaf leaf, f32x4 direction) {
    const vec3x8 local =
        vec3x8_splat((fpk_vec3){f32x4_sum3(f32x4_mul(direction, f32x4_load(side->axes[0]))),
                                f32x4_sum3(f32x4_mul(direction, f32x4_load(side->axes[1]))),
                                f32x4_sum3(f32x4_mul(direction, f32x4_load(side->axes[2])))});
    f32x8 farthest = f32x8_splat(-FLT_MAX);
    for (uint32_t first = 0; first < leaf.vertex_count; first += FPKI_LANES) {
        const f32x8 is_vertex =
            f32x8_sub(f32x8_lane_numbers(), f32x8_splat((float)(leaf.vertex_count - first)));
        const f32x8 advances = vec3x8_dot(local, fpki_leaf_vertices(leaf, first));
        farthest = f32x8_select(is_vertex, f32x8_max(advances, farthest), farthest);
    }
    return f32x8_add(farthest,
                     f32x8_splat(f32x4_sum3(f32x4_mul(direction, f32x4_load(side->offsets)))));
}

/* Returns false for a convex set, and for a leaf with holes, whose vertices may be anywhere. */
FPKI_INLINE bool fpki_leaves_are_beyond(const fpki_pair_search *search,
                                        const fpki_operand_part parts[2]) {
    fpki_leaf leaves[2];
    fpki_projected_box boxes[2];
    for (uint32_t i = 0; i < 2; i++) {
        if (search->operands[i]->mesh == NULL) {
            return false;
        }
        leaves[i] = fpki_mesh_leaf(search->operands[i]->mesh, parts[i].ref);
        if (leaves[i].count != fpki_leaf_stored_count(leaves[i])) {
            return false;
        }
        fpki_project_box(&search->gaps, i, &parts[i].box, &boxes[i]);
    }
    const f32x4 between = f32x4_sub(f32x4_load(boxes[1].centers), f32x4_load(boxes[0].centers));
    const float square = f32x4_sum3(f32x4_mul(between, between)) + FPKI_LEAST_SQUARED_LENGTH;
    const f32x4 direction = f32x4_mul(between, f32x4_splat(1 / sqrtf(square)));
    const f32x8 first = fpki_leaf_advances(&search->gaps.sides[0], leaves[0], direction);
    const f32x8 second =
        fpki_leaf_advances(&search->gaps.sides[1], leaves[1], f32x4_negate(direction));
    const f32x4 advances = f32x8_reduce_max3(first, second, second);
    const float gap = -f32x4_x(advances) - f32x4_x(F32X4_BROADCAST(advances, 1));
    return gap - (boxes[0].allowance + boxes[1].allowance) >= search->limit;
}

#endif
