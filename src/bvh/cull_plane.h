/* A plane in floats, for culling eight AABBs at once. Its results are conservative bounds on the
 * exact plane's value over an AABB's contents, so they decide what is visited and never an answer.
 */
#ifndef FPK_BVH_CULL_PLANE_H
#define FPK_BVH_CULL_PLANE_H

#include "bvh/aabb.h"
#include "math/plane.h"
#include "math/vec3x8.h"

#include <float.h>

typedef struct fpki_cull_plane {
    float normal[3];
    float low_offset, high_offset;
    /* The AABB corner with the largest value, by axis: 0 for min, 1 for max. */
    uint8_t high_side[3];
} fpki_cull_plane;

/* `scale` must leave no component of the normal above 1. The five roundings in an evaluation cost
 * under FPKI_SLAB_MARGIN of its terms; the AABBs' padding covers their part of that, and the
 * offsets the rest. */
FPKI_INLINE fpki_cull_plane fpki_cull_plane_scaled(plane3d plane, double scale) {
    const plane3d scaled = plane3d_scale(plane, scale);
    const double margin = FPKI_SLAB_MARGIN * fabs(scaled.offset) + 8 * FLT_MIN;
    return (fpki_cull_plane){
        {(float)scaled.normal.x, (float)scaled.normal.y, (float)scaled.normal.z},
        (float)fpki_min(scaled.offset - margin, 0.5 * FLT_MAX),
        (float)fpki_max(scaled.offset + margin, -0.5 * FLT_MAX),
        {scaled.normal.x > 0, scaled.normal.y > 0, scaled.normal.z > 0}};
}

/* Returns the scale for planes whose largest normal component is `largest`. */
FPKI_INLINE double fpki_cull_plane_scale(double largest) {
    return largest > 0x1p-900 ? 1 / largest : 1;
}

FPKI_INLINE fpki_cull_plane fpki_cull_plane_make(plane3d plane) {
    return fpki_cull_plane_scaled(plane, fpki_cull_plane_scale(vec3d_max_norm(plane.normal)));
}

/* Evaluates the plane at eight points, with the given offset in place of its own. */
FPKI_INLINE f32x8 fpki_cull_plane_eval(const fpki_cull_plane *plane, vec3x8 points, float offset) {
    const f32x8 x = f32x8_madd(points.x, f32x8_splat(plane->normal[0]), f32x8_splat(offset));
    const f32x8 xy = f32x8_madd(points.y, f32x8_splat(plane->normal[1]), x);
    return f32x8_madd(points.z, f32x8_splat(plane->normal[2]), xy);
}

FPKI_INLINE f32x8 fpki_cull_plane_eval_corner(const fpki_cull_plane *plane,
                                              const fpki_bvh_node *node, uint32_t flip,
                                              float offset) {
    const vec3x8 corners = {f32x8_load(node->planes[0][plane->high_side[0] ^ flip]),
                            f32x8_load(node->planes[1][plane->high_side[1] ^ flip]),
                            f32x8_load(node->planes[2][plane->high_side[2] ^ flip])};
    return fpki_cull_plane_eval(plane, corners, offset);
}

/* fpki_cull_plane_min and fpki_cull_plane_max bound the plane's value over each child's AABB. */
static inline f32x8 fpki_cull_plane_min(const fpki_cull_plane *plane, const fpki_bvh_node *node) {
    return fpki_cull_plane_eval_corner(plane, node, 1, plane->low_offset);
}

static inline f32x8 fpki_cull_plane_max(const fpki_cull_plane *plane, const fpki_bvh_node *node) {
    return fpki_cull_plane_eval_corner(plane, node, 0, plane->high_offset);
}

#endif
