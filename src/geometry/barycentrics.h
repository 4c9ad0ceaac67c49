/* Where a point lies on a primitive, as an fpk_hit gives it. */
#ifndef FPK_GEOMETRY_BARYCENTRICS_H
#define FPK_GEOMETRY_BARYCENTRICS_H

#include "geometry/primitive.h"

/* Returns whether a triangle is so thin that rounding decides its normal. */
FPKI_INLINE bool fpki_triangle_is_a_line(const fpki_primitive *triangle) {
    const double size = vec3d_sum_norm(vec3d_sub(triangle->corners[1], triangle->corners[0])) +
                        vec3d_sum_norm(vec3d_sub(triangle->corners[2], triangle->corners[0]));
    return vec3d_sum_norm(fpki_primitive_normal(triangle)) <= 0x1p-32 * size * size;
}

/* Returns u and v on a triangle, u alone on a line, and zeros on anything else. Each is from 0 to
 * 1, and exactly one of those at a corner. */
fpk_vec2 fpki_barycentrics(const fpki_primitive *primitive, vec3d point);

#endif
