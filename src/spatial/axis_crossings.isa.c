#include "spatial/axis_crossings.h"

#include "mesh/traverse.h"
#include "raycast/leaf_test.h"

typedef struct line_query {
    fpk_vec3 point;
    float across[2]; /* the point's coordinates on the other two axes */
    fpki_shear shear;
    fpki_axis_crossings crossings;
} line_query;

FPKI_INLINE uint32_t children_on_line(void *context, const fpki_bvh_node *node, uint32_t lanes,
                                      float limit, float keys[FPKI_BVH_WIDTH]) {
    (void)limit;
    (void)keys;
    const line_query *query = context;
    f32x8 outside = f32x8_splat(0);
    for (size_t i = 0; i < 2; i++) {
        const float(*sides)[FPKI_BVH_WIDTH] = node->planes[query->shear.axes[i]];
        const f32x8 place = f32x8_splat(query->across[i]);
        outside = f32x8_max3(f32x8_sub(f32x8_load(sides[0]), place),
                             f32x8_sub(place, f32x8_load(sides[1])), outside);
    }
    return lanes & f32x8_le(outside, f32x8_splat(0));
}

FPKI_INLINE float cross_leaf(void *context, fpki_leaf leaf, float limit) {
    line_query *query = context;
    leaf.corner_count = 3;
    for (uint32_t lanes = fpki_filter_leaf(leaf, &query->shear); lanes != 0; lanes &= lanes - 1) {
        fpk_vec3 corners[3];
        fpki_leaf_triangle(leaf, fpki_lowest_bit(lanes), corners);
        fpki_cross_triangle_on_axis(&query->point, query->shear.axes, corners, &query->crossings);
    }
    return query->crossings.on_surface ? FPKI_STOP : limit;
}

fpki_axis_crossings fpki_cross_mesh_on_axis(const fpk_mesh *mesh, fpk_vec3 point, uint32_t axis) {
    const uint32_t *axes = fpki_rotated_axes(axis);
    const float x = fpki_coordinate(&point, axes[0]);
    const float y = fpki_coordinate(&point, axes[1]);
    const float norm = (float)vec3d_max_norm(vec3d_from(point)) + FPKI_UNDERFLOW_MARGIN;
    line_query query = {point, {x, y}, {{0, 0}, {-x, -y}, norm, axes}, {{0, 0}, 0, false}};
    (void)fpki_mesh_traverse(mesh, FPKI_UNORDERED, INFINITY, children_on_line, cross_leaf, &query);
    return query.crossings;
}
