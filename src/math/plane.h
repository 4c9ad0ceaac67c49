/* Planes in double. */
#ifndef FPK_MATH_PLANE_H
#define FPK_MATH_PLANE_H

#include "math/vec3d.h"

/* An affine function of a point. As a half-space, it keeps what has a height of 0 or more. */
typedef struct plane3d {
    vec3d normal;
    double offset;
} plane3d;

FPKI_INLINE plane3d plane3d_from(fpk_plane plane) {
    return (plane3d){vec3d_from(plane.normal), plane.offset};
}

FPKI_INLINE double plane3d_eval(plane3d plane, vec3d point) {
    return vec3d_dot(plane.normal, point) + plane.offset;
}

FPKI_INLINE plane3d plane3d_scale(plane3d plane, double s) {
    return (plane3d){vec3d_scale(plane.normal, s), plane.offset * s};
}

/* a + s * b */
FPKI_INLINE plane3d plane3d_add_scaled(plane3d a, plane3d b, double s) {
    return (plane3d){vec3d_add_scaled(a.normal, b.normal, s), a.offset + s * b.offset};
}

/* The same function, of the points that a transform with these columns brings to the plane. */
FPKI_INLINE plane3d plane3d_to_local(plane3d plane, const vec3d axes[3], vec3d translation) {
    return (plane3d){{vec3d_dot(plane.normal, axes[0]), vec3d_dot(plane.normal, axes[1]),
                      vec3d_dot(plane.normal, axes[2])},
                     plane3d_eval(plane, translation)};
}

#endif
