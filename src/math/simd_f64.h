/* SIMD vectors of four doubles. Nothing here is fused, so results have the same bits on every ISA.
 * The type f64x4 differs between ISAs, so none may be passed between per-ISA and baseline code. */
#ifndef FPK_MATH_SIMD_F64_H
#define FPK_MATH_SIMD_F64_H

#include "math/simd_f32.h"
#include "math/vec3d.h"

#if FPKI_HAS_256_BIT

typedef simde__m256d f64x4;
#define FPKI_ON_DOUBLES(operation, a, b) simde_mm256_##operation##_pd(a, b)

FPKI_INLINE f64x4 f64x4_splat(double value) {
    return simde_mm256_set1_pd(value);
}
FPKI_INLINE f64x4 f64x4_from(vec3d v) {
    return simde_mm256_setr_pd(v.x, v.y, v.z, 0);
}
FPKI_INLINE f64x4 f64x4_load(const double source[4]) {
    return simde_mm256_loadu_pd(source);
}
FPKI_INLINE void f64x4_store(double target[4], f64x4 v) {
    simde_mm256_storeu_pd(target, v);
}
FPKI_INLINE f64x4 f64x4_widen(f32x4 v) {
    return simde_mm256_cvtps_pd(v);
}
FPKI_INLINE f32x4 f64x4_round(f64x4 v) {
    return simde_mm256_cvtpd_ps(v);
}
FPKI_INLINE double f64x4_x(f64x4 v) {
    return simde_mm_cvtsd_f64(simde_mm256_castpd256_pd128(v));
}

/* Returns lanes a, b, c and d of v. All four must be constants. */
#define F64X4_SHUFFLE(v, a, b, c, d)                                                               \
    simde_mm256_permute4x64_pd(v, (a) | (b) << 2 | (c) << 4 | (d) << 6)

/* Takes the first lane from `x`, and the others from `rest`. */
FPKI_INLINE f64x4 f64x4_with_x(f64x4 rest, f64x4 x) {
    return simde_mm256_blend_pd(rest, x, 1);
}
FPKI_INLINE uint32_t f64x4_le(f64x4 a, f64x4 b) {
    return (uint32_t)simde_mm256_movemask_pd(simde_mm256_cmp_pd(a, b, SIMDE_CMP_LE_OQ));
}

#else

typedef struct f64x4 {
    simde__m128d halves[2];
} f64x4;
#define FPKI_ON_DOUBLES(operation, a, b)                                                           \
    ((f64x4){{simde_mm_##operation##_pd((a).halves[0], (b).halves[0]),                             \
              simde_mm_##operation##_pd((a).halves[1], (b).halves[1])}})

FPKI_INLINE f64x4 f64x4_splat(double value) {
    return (f64x4){{simde_mm_set1_pd(value), simde_mm_set1_pd(value)}};
}
FPKI_INLINE f64x4 f64x4_from(vec3d v) {
    return (f64x4){{simde_mm_setr_pd(v.x, v.y), simde_mm_set_sd(v.z)}};
}
FPKI_INLINE f64x4 f64x4_load(const double source[4]) {
    return (f64x4){{simde_mm_loadu_pd(source), simde_mm_loadu_pd(source + 2)}};
}
FPKI_INLINE void f64x4_store(double target[4], f64x4 v) {
    simde_mm_storeu_pd(target, v.halves[0]);
    simde_mm_storeu_pd(target + 2, v.halves[1]);
}
FPKI_INLINE f64x4 f64x4_widen(f32x4 v) {
    return (f64x4){{simde_mm_cvtps_pd(v), simde_mm_cvtps_pd(simde_mm_movehl_ps(v, v))}};
}
FPKI_INLINE f32x4 f64x4_round(f64x4 v) {
    return simde_mm_movelh_ps(simde_mm_cvtpd_ps(v.halves[0]), simde_mm_cvtpd_ps(v.halves[1]));
}
FPKI_INLINE double f64x4_x(f64x4 v) {
    return simde_mm_cvtsd_f64(v.halves[0]);
}

#define FPKI_PAIR_OF(v, a, b)                                                                      \
    simde_mm_shuffle_pd((v).halves[(a) / 2], (v).halves[(b) / 2], (a) % 2 | (b) % 2 << 1)
#define F64X4_SHUFFLE(v, a, b, c, d) ((f64x4){{FPKI_PAIR_OF(v, a, b), FPKI_PAIR_OF(v, c, d)}})

FPKI_INLINE f64x4 f64x4_with_x(f64x4 rest, f64x4 x) {
    return (f64x4){{simde_mm_move_sd(rest.halves[0], x.halves[0]), rest.halves[1]}};
}
FPKI_INLINE uint32_t f64x4_le(f64x4 a, f64x4 b) {
    const f64x4 mask = FPKI_ON_DOUBLES(cmple, a, b);
    return (uint32_t)simde_mm_movemask_pd(mask.halves[0]) |
           (uint32_t)simde_mm_movemask_pd(mask.halves[1]) << 2;
}

#endif

FPKI_INLINE f64x4 f64x4_add(f64x4 a, f64x4 b) {
    return FPKI_ON_DOUBLES(add, a, b);
}
FPKI_INLINE f64x4 f64x4_sub(f64x4 a, f64x4 b) {
    return FPKI_ON_DOUBLES(sub, a, b);
}
FPKI_INLINE f64x4 f64x4_mul(f64x4 a, f64x4 b) {
    return FPKI_ON_DOUBLES(mul, a, b);
}
FPKI_INLINE f64x4 f64x4_div(f64x4 a, f64x4 b) {
    return FPKI_ON_DOUBLES(div, a, b);
}
FPKI_INLINE f64x4 f64x4_abs(f64x4 v) {
    const f64x4 sign = f64x4_splat(-0.0);
    return FPKI_ON_DOUBLES(andnot, sign, v);
}
FPKI_INLINE f64x4 f64x4_yzx(f64x4 v) {
    return F64X4_SHUFFLE(v, 1, 2, 0, 3);
}
FPKI_INLINE f64x4 f64x4_zxy(f64x4 v) {
    return F64X4_SHUFFLE(v, 2, 0, 1, 3);
}

FPKI_INLINE vec3d f64x4_xyz(f64x4 v) {
    double lanes[4];
    f64x4_store(lanes, v);
    return (vec3d){lanes[0], lanes[1], lanes[2]};
}

/* ---- Four 3D vectors, one per lane; or the three columns of a matrix. */

typedef struct vec3d4 {
    f64x4 x, y, z;
} vec3d4;

/* Copies the x, y and z of v to every lane. */
FPKI_INLINE vec3d4 vec3d4_broadcast(f64x4 v) {
    return (vec3d4){F64X4_SHUFFLE(v, 0, 0, 0, 0), F64X4_SHUFFLE(v, 1, 1, 1, 1),
                    F64X4_SHUFFLE(v, 2, 2, 2, 2)};
}

/* The same for a vector in memory, from which a broadcast needs no shuffle. */
FPKI_INLINE vec3d4 vec3d4_broadcast_from(const f64x4 *v) {
    double xyz[3];
    for (size_t i = 0; i < 3; i++) {
        memcpy(&xyz[i], (const char *)v + i * sizeof(double), sizeof(double));
    }
    return (vec3d4){f64x4_splat(xyz[0]), f64x4_splat(xyz[1]), f64x4_splat(xyz[2])};
}

FPKI_INLINE f64x4 vec3d4_dot(vec3d4 a, vec3d4 b) {
    return f64x4_add(f64x4_add(f64x4_mul(a.x, b.x), f64x4_mul(a.y, b.y)), f64x4_mul(a.z, b.z));
}

/* Returns, in each of the first three lanes, the cross product of the vectors in the other two. */
FPKI_INLINE vec3d4 vec3d4_cofactors(vec3d4 v) {
    const vec3d4 a = {f64x4_yzx(v.x), f64x4_yzx(v.y), f64x4_yzx(v.z)};
    const vec3d4 b = {f64x4_zxy(v.x), f64x4_zxy(v.y), f64x4_zxy(v.z)};
    return (vec3d4){f64x4_sub(f64x4_mul(a.y, b.z), f64x4_mul(a.z, b.y)),
                    f64x4_sub(f64x4_mul(a.z, b.x), f64x4_mul(a.x, b.z)),
                    f64x4_sub(f64x4_mul(a.x, b.y), f64x4_mul(a.y, b.x))};
}

#endif
