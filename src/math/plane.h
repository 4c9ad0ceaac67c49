/* Planes in double. */
#ifndef FPK_MATH_PLANE_H
#define FPK_MATH_PLANE_H

#include "math/vec3d.h"

/* The function normal . p + offset. The normal need not have unit length. As a half-space, a plane
 * keeps the points at which its value is 0 or more. */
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

/* Moves the plane outwards, so that it keeps all that is within `slack` of its half-space along
 * each axis. */
FPKI_INLINE plane3d plane3d_widen(plane3d plane, vec3d slack) {
    return (plane3d){plane.normal, plane.offset + vec3d_dot(vec3d_abs(plane.normal), slack)};
}

/* Returns a + s * b. */
FPKI_INLINE plane3d plane3d_add_scaled(plane3d a, plane3d b, double s) {
    return (plane3d){vec3d_add_scaled(a.normal, b.normal, s), a.offset + s * b.offset};
}

#endif
