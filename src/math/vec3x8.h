/* Eight 3D vectors, one per lane. Products may be fused, so use them only for culling. */
#ifndef FPK_MATH_VEC3X8_H
#define FPK_MATH_VEC3X8_H

#include "math/simd_f32.h"

#include <fastpick/types.h>

typedef struct vec3x8 {
    f32x8 x, y, z;
} vec3x8;

FPKI_INLINE vec3x8 vec3x8_splat(fpk_vec3 v) {
    return (vec3x8){f32x8_splat(v.x), f32x8_splat(v.y), f32x8_splat(v.z)};
}

/* Applies f32x8_select on each axis. */
FPKI_INLINE vec3x8 vec3x8_select(vec3x8 signs, vec3x8 negative, vec3x8 positive) {
    return (vec3x8){f32x8_select(signs.x, negative.x, positive.x),
                    f32x8_select(signs.y, negative.y, positive.y),
                    f32x8_select(signs.z, negative.z, positive.z)};
}

FPKI_INLINE vec3x8 vec3x8_sub(vec3x8 a, vec3x8 b) {
    return (vec3x8){f32x8_sub(a.x, b.x), f32x8_sub(a.y, b.y), f32x8_sub(a.z, b.z)};
}

FPKI_INLINE vec3x8 vec3x8_mul(vec3x8 a, vec3x8 b) {
    return (vec3x8){f32x8_mul(a.x, b.x), f32x8_mul(a.y, b.y), f32x8_mul(a.z, b.z)};
}

/* Returns a * b + c on each axis. */
FPKI_INLINE vec3x8 vec3x8_madd(vec3x8 a, vec3x8 b, vec3x8 c) {
    return (vec3x8){f32x8_madd(a.x, b.x, c.x), f32x8_madd(a.y, b.y, c.y),
                    f32x8_madd(a.z, b.z, c.z)};
}

FPKI_INLINE f32x8 vec3x8_dot(vec3x8 a, vec3x8 b) {
    return f32x8_madd(a.x, b.x, f32x8_madd(a.y, b.y, f32x8_mul(a.z, b.z)));
}

FPKI_INLINE vec3x8 vec3x8_cross(vec3x8 a, vec3x8 b) {
    return (vec3x8){f32x8_msub(a.y, b.z, f32x8_mul(a.z, b.y)),
                    f32x8_msub(a.z, b.x, f32x8_mul(a.x, b.z)),
                    f32x8_msub(a.x, b.y, f32x8_mul(a.y, b.x))};
}

FPKI_INLINE f32x8 vec3x8_max_norm(vec3x8 v) {
    return f32x8_max_norm(v.x, v.y, v.z);
}

/* Returns the lanes in which one of a, b and c is above `error` and another is below -error. */
FPKI_INLINE uint32_t fpki_signs_disagree(f32x8 a, f32x8 b, f32x8 c, f32x8 error) {
    return f32x8_lt(error, f32x8_min(f32x8_negate(f32x8_min3(a, b, c)), f32x8_max3(a, b, c)));
}

#endif
