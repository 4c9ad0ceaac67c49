/* The min and max of floats that are neither negative nor NaN. Such floats compare as integers do,
 * which has less latency where the ISA has the instructions. */
#ifndef FPK_MATH_SIMD_ORDERED_H
#define FPK_MATH_SIMD_ORDERED_H

#include "math/simd_f32.h"

FPKI_INLINE f32x8 f32x8_max_bits(f32x8 a, f32x8 b) {
#if FPKI_HAS_256_BIT
    return simde_mm256_castsi256_ps(
        simde_mm256_max_epi32(simde_mm256_castps_si256(a), simde_mm256_castps_si256(b)));
#else
    return f32x8_max(a, b);
#endif
}

FPKI_INLINE f32x8 f32x8_min_bits(f32x8 a, f32x8 b) {
#if FPKI_HAS_256_BIT
    return simde_mm256_castsi256_ps(
        simde_mm256_min_epi32(simde_mm256_castps_si256(a), simde_mm256_castps_si256(b)));
#else
    return f32x8_min(a, b);
#endif
}

/* Returns the largest lane, in every lane. */
FPKI_INLINE f32x8 f32x8_reduce_max_bits(f32x8 v) {
#if FPKI_HAS_256_BIT
    v = f32x8_max_bits(v, simde_mm256_permute2f128_ps(v, v, 1));
    v = f32x8_max_bits(v, simde_mm256_shuffle_ps(v, v, 0x4E));
    return f32x8_max_bits(v, simde_mm256_shuffle_ps(v, v, 0xB1));
#else
    f32x4 max = f32x4_max(v.low, v.high);
    max = f32x4_max(max, simde_mm_shuffle_ps(max, max, 0x4E));
    max = f32x4_max(max, simde_mm_shuffle_ps(max, max, 0xB1));
    return (f32x8){max, max};
#endif
}

/* Returns the smallest lane, in every lane. */
FPKI_INLINE f32x8 f32x8_reduce_min_bits(f32x8 v) {
    v = f32x8_min_bits(v, f32x8_join(f32x8_high(v), f32x8_low(v)));
    v = f32x8_min_bits(f32x8_unpacklo(v, v), f32x8_unpackhi(v, v));
    return f32x8_min_bits(f32x8_unpacklo(v, v), f32x8_unpackhi(v, v));
}

#endif
