/* Points on the screen, in double. */
#ifndef FPK_MATH_VEC2D_H
#define FPK_MATH_VEC2D_H

#include "math/vec3d.h"

#include <float.h>

/* The unit is the pixel of fpk_camera.viewport. */
typedef struct vec2d {
    double x, y;
} vec2d;

FPKI_INLINE vec2d vec2d_from(fpk_vec2 v) {
    return (vec2d){v.x, v.y};
}

/* Rounds a coordinate to the nearest finite float. */
FPKI_INLINE float fpki_clamp_to_float(double coordinate) {
    return (float)fpki_min(fpki_max(coordinate, -FLT_MAX), FLT_MAX);
}

FPKI_INLINE bool vec2d_is_finite(vec2d v) {
    return isfinite(v.x) && isfinite(v.y);
}

FPKI_INLINE vec2d vec2d_sub(vec2d a, vec2d b) {
    return (vec2d){a.x - b.x, a.y - b.y};
}

FPKI_INLINE double vec2d_length(vec2d v) {
    return sqrt(v.x * v.x + v.y * v.y);
}

/* Returns twice the signed area of the triangle, whose sign says which side of ab holds p. */
FPKI_INLINE double vec2d_orient(vec2d a, vec2d b, vec2d p) {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

#endif
