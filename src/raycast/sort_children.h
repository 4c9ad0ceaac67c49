/* Sorts the children that a ray hits by entry distance, for its stack. */
#ifndef FPK_RAYCAST_SORT_CHILDREN_H
#define FPK_RAYCAST_SORT_CHILDREN_H

#include "math/simd_f32.h"

#if FPKI_HAS_256_BIT

/* One stage of a sorting network. The lanes in the mask `lower` take the smaller of their pair. */
#define FPKI_EXCHANGE(keys, partners, lower)                                                       \
    simde_mm256_blend_epi32(simde_mm256_max_epi32(keys, partners),                                 \
                            simde_mm256_min_epi32(keys, partners), lower)

/* Sorts eight keys by Batcher's bitonic network, largest first. */
FPKI_INLINE simde__m256i fpki_sort_descending(simde__m256i keys) {
    enum { NEIGHBOURS = 0xB1, MIRRORED = 0x1B, TWO_APART = 0x4E };
    const simde__m256i reversed = simde_mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0);
    keys = FPKI_EXCHANGE(keys, simde_mm256_shuffle_epi32(keys, NEIGHBOURS), 0xAA);
    keys = FPKI_EXCHANGE(keys, simde_mm256_shuffle_epi32(keys, MIRRORED), 0xCC);
    keys = FPKI_EXCHANGE(keys, simde_mm256_shuffle_epi32(keys, NEIGHBOURS), 0xAA);
    keys = FPKI_EXCHANGE(keys, simde_mm256_permutevar8x32_epi32(keys, reversed), 0xF0);
    keys = FPKI_EXCHANGE(keys, simde_mm256_shuffle_epi32(keys, TWO_APART), 0xCC);
    return FPKI_EXCHANGE(keys, simde_mm256_shuffle_epi32(keys, NEIGHBOURS), 0xAA);
}

#endif

/* Writes the values of the lanes with near <= far, farthest first, and returns their number. No
 * `near` may be negative. The distances written may be a few ulps short. Both outputs need room for
 * eight. */
FPKI_INLINE uint32_t fpki_store_far_to_near(f32x8 near, f32x8 far, const uint32_t values[8],
                                            float *distances, uint32_t *sorted) {
#if FPKI_HAS_256_BIT
    /* Non-negative floats sort as integers. Each key carries its lane in its low three bits, and a
     * miss is -1. */
    const f32x8 misses = simde_mm256_cmp_ps(near, far, SIMDE_CMP_NLE_UQ);
    const f32x8 low_bits = simde_mm256_castsi256_ps(simde_mm256_set1_epi32(7));
    const f32x8 lanes = simde_mm256_castsi256_ps(simde_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    const f32x8 keys = f32x8_or(f32x8_or(f32x8_andnot(low_bits, near), lanes), misses);
    const simde__m256i order = fpki_sort_descending(simde_mm256_castps_si256(keys));
    f32x8_store(distances, f32x8_andnot(low_bits, simde_mm256_castsi256_ps(order)));
    f32x8_store(sorted, simde_mm256_permutevar8x32_ps(f32x8_load(values), order));
    return 8 - fpki_count_bits(f32x8_signs(misses));
#else
    float nears[8];
    f32x8_store(nears, near);
    uint32_t count = 0;
    for (uint32_t hits = f32x8_le(near, far); hits != 0; hits &= hits - 1) {
        const uint32_t lane = fpki_lowest_bit(hits);
        uint32_t i = count++;
        for (; i > 0 && distances[i - 1] < nears[lane]; i--) {
            distances[i] = distances[i - 1];
            sorted[i] = sorted[i - 1];
        }
        distances[i] = nears[lane];
        sorted[i] = values[lane];
    }
    return count;
#endif
}

#endif
