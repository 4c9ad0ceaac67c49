/* A plane against a node's eight boxes, in floats. The heights that it gives are bounds on those of
 * all that the boxes hold, so it decides what is looked at, and never an answer. */
#ifndef FPK_BVH_CULL_PLANE_H
#define FPK_BVH_CULL_PLANE_H

#include "bvh/aabb.h"
#include "math/plane.h"

#include <float.h>

typedef struct fpki_cull_plane {
    float normal[3];
    float low_offset, high_offset;
    uint8_t high_side[3]; /* of a box, on each axis: 0 for min, 1 for max */
} fpki_cull_plane;

/* `scale` leaves no part of the normal above 1. The five roundings of a height cost under
 * FPKI_SLAB_MARGIN of its terms: the boxes carry their share of that, and the offsets the rest. */
FPKI_INLINE fpki_cull_plane fpki_cull_plane_scaled(plane3d plane, double scale) {
    const plane3d unit = plane3d_scale(plane, scale);
    const double margin = FPKI_SLAB_MARGIN * fabs(unit.offset) + 8 * FLT_MIN;
    return (fpki_cull_plane){{(float)unit.normal.x, (float)unit.normal.y, (float)unit.normal.z},
                             (float)fpki_min(unit.offset - margin, 0.5 * FLT_MAX),
                             (float)fpki_max(unit.offset + margin, -0.5 * FLT_MAX),
                             {unit.normal.x > 0, unit.normal.y > 0, unit.normal.z > 0}};
}

/* The scale for planes whose normals' largest part is `largest`. */
FPKI_INLINE double fpki_cull_plane_scale(double largest) {
    return largest > 0x1p-900 ? 1 / largest : 1;
}

FPKI_INLINE fpki_cull_plane fpki_cull_plane_make(plane3d plane) {
    return fpki_cull_plane_scaled(plane, fpki_cull_plane_scale(vec3d_max_norm(plane.normal)));
}

/* Of eight points, given as rows. */
FPKI_INLINE f32x8 fpki_cull_plane_eval(const fpki_cull_plane *cull_plane, const float *x,
                                       const float *y, const float *z, float offset) {
    const f32x8 sum =
        f32x8_madd(f32x8_load(x), f32x8_splat(cull_plane->normal[0]), f32x8_splat(offset));
    return f32x8_madd(f32x8_load(z), f32x8_splat(cull_plane->normal[2]),
                      f32x8_madd(f32x8_load(y), f32x8_splat(cull_plane->normal[1]), sum));
}

FPKI_INLINE f32x8 fpki_cull_plane_eval_corner(const fpki_cull_plane *cull_plane,
                                              const fpki_bvh_node *node, uint32_t flip,
                                              float offset) {
    return fpki_cull_plane_eval(cull_plane, node->planes[0][cull_plane->high_side[0] ^ flip],
                                node->planes[1][cull_plane->high_side[1] ^ flip],
                                node->planes[2][cull_plane->high_side[2] ^ flip], offset);
}

static inline f32x8 fpki_cull_plane_min(const fpki_cull_plane *cull_plane,
                                        const fpki_bvh_node *node) {
    return fpki_cull_plane_eval_corner(cull_plane, node, 1, cull_plane->low_offset);
}

static inline f32x8 fpki_cull_plane_max(const fpki_cull_plane *cull_plane,
                                        const fpki_bvh_node *node) {
    return fpki_cull_plane_eval_corner(cull_plane, node, 0, cull_plane->high_offset);
}

FPKI_INLINE uint32_t fpki_negative_lanes(f32x8 heights) {
    return f32x8_lt(heights, f32x8_splat(0));
}

#endif
