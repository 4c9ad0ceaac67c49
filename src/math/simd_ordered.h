/* Comparisons of floats of which none is a NaN, and that need not be ordered among the negative
 * ones. Such floats compare as integers do, which is faster where the ISA has the instructions. */
#ifndef FPK_MATH_SIMD_ORDERED_H
#define FPK_MATH_SIMD_ORDERED_H

#include "math/simd_f32.h"

#if FPKI_HAS_256_BIT

#define FPKI_AS_INTEGERS(operation, a, b)                                                          \
    simde_mm256_castsi256_ps(                                                                      \
        simde_mm256_##operation##_epi32(simde_mm256_castps_si256(a), simde_mm256_castps_si256(b)))

FPKI_INLINE f32x8 f32x8_max_bits(f32x8 a, f32x8 b) {
    return FPKI_AS_INTEGERS(max, a, b);
}

FPKI_INLINE f32x8 f32x8_min_bits(f32x8 a, f32x8 b) {
    return FPKI_AS_INTEGERS(min, a, b);
}

/* Returns all bits set in the lanes where a < b. */
FPKI_INLINE f32x8 f32x8_below_mask(f32x8 a, f32x8 b) {
    return FPKI_AS_INTEGERS(cmpgt, b, a);
}

/* Returns the largest lane, in every lane. */
FPKI_INLINE f32x8 f32x8_reduce_max_bits(f32x8 v) {
    v = f32x8_max_bits(v, simde_mm256_permute2f128_ps(v, v, 1));
    v = f32x8_max_bits(v, simde_mm256_shuffle_ps(v, v, 0x4E));
    return f32x8_max_bits(v, simde_mm256_shuffle_ps(v, v, 0xB1));
}

#else

FPKI_INLINE f32x8 f32x8_max_bits(f32x8 a, f32x8 b) {
    return f32x8_max(a, b);
}

FPKI_INLINE f32x8 f32x8_min_bits(f32x8 a, f32x8 b) {
    return f32x8_min(a, b);
}

FPKI_INLINE f32x8 f32x8_below_mask(f32x8 a, f32x8 b) {
    return FPKI_ON_EIGHT(cmplt, a, b);
}

FPKI_INLINE f32x8 f32x8_reduce_max_bits(f32x8 v) {
    f32x4 max = f32x4_max(v.low, v.high);
    max = f32x4_max(max, simde_mm_shuffle_ps(max, max, 0x4E));
    max = f32x4_max(max, simde_mm_shuffle_ps(max, max, 0xB1));
    return (f32x8){max, max};
}

#endif

/* These two return `value` in the lanes where the comparison holds, and 0 in the others. */
FPKI_INLINE f32x8 f32x8_where_below(f32x8 a, f32x8 b, f32x8 value) {
    return f32x8_and(f32x8_below_mask(a, b), value);
}

FPKI_INLINE f32x8 f32x8_where_at_most(f32x8 a, f32x8 b, f32x8 value) {
    return f32x8_andnot(f32x8_below_mask(b, a), value);
}

/* Returns whether any lane is above 0. */
FPKI_INLINE bool f32x8_any_bits(f32x8 v) {
    return f32x8_signs(f32x8_below_mask(f32x8_splat(0), v)) != 0;
}

FPKI_INLINE uint32_t f32x8_first_bits(f32x8 v) {
    return (uint32_t)simde_mm_cvtsi128_si32(simde_mm_castps_si128(f32x8_low(v)));
}

#endif
