/* Partitions primitives in place by a split. It classifies them a block at a time with no branch,
 * and then swaps only those that are on the wrong side (after Edelkamp and Weiss 2016). */
#ifndef FPK_BVH_PARTITION_H
#define FPK_BVH_PARTITION_H

#include "bvh/prim_ref.h"

enum { FPKI_PARTITION_BLOCK = 32 };

/* Returns fpki_goes_left for four primitives, as a mask. A min is stored negated, so each key is
 * twice a centre, or minus a size. */
FPKI_INLINE uint32_t fpki_four_go_left(const fpki_prim_ref *prims, fpki_sah_split split) {
    float lows[4];
    float highs[4] = {0};
    for (size_t i = 0; i < 4; i++) {
        const char *low = (const char *)&prims[i] + split.axis * sizeof(float);
        memcpy(&lows[i], low, sizeof(float));
        if (split.axis != FPKI_AXIS_SIZE) {
            memcpy(&highs[i], low + offsetof(fpki_prim_ref, max), sizeof(float));
        }
    }
    const f32x4 keys = f32x4_sub(f32x4_set(highs[0], highs[1], highs[2], highs[3]),
                                 f32x4_set(lows[0], lows[1], lows[2], lows[3]));
    return f32x4_le(f32x4_splat(split.threshold), keys) ^ 0xF;
}

/* Returns a bit for each of up to 63 primitives that goes left. */
FPKI_INLINE uint64_t fpki_classify_prims(const fpki_prim_ref *prims, size_t count,
                                         fpki_sah_split split) {
    uint64_t left = 0;
    if (count < 4) {
        for (size_t i = 0; i < count; i++) {
            left |= (uint64_t)fpki_goes_left(&prims[i], split) << i;
        }
        return left;
    }
    for (size_t i = 0; i + 4 < count; i += 4) {
        left |= (uint64_t)fpki_four_go_left(prims + i, split) << i;
    }
    return left | (uint64_t)fpki_four_go_left(prims + count - 4, split) << (count - 4);
}

/* Swaps marked primitives of one block with those of another, until either has none left. */
FPKI_INLINE void fpki_swap_marked(fpki_prim_ref *a, uint64_t *a_marks, fpki_prim_ref *b,
                                  uint64_t *b_marks) {
    for (; *a_marks != 0 && *b_marks != 0; *a_marks &= *a_marks - 1, *b_marks &= *b_marks - 1) {
        fpki_prim_ref *from_a = a + fpki_lowest_bit(*a_marks);
        fpki_prim_ref *from_b = b + fpki_lowest_bit(*b_marks);
        const f32x8 swapped = f32x8_load(from_a);
        f32x8_store(from_a, f32x8_load(from_b));
        f32x8_store(from_b, swapped);
    }
}

FPKI_INLINE uint32_t fpki_partition_on_axis(fpki_prim_ref *prims, uint32_t count,
                                            fpki_sah_split split) {
    fpki_prim_ref *begin = prims;
    fpki_prim_ref *end = prims + count;
    uint64_t misplaced_first = 0;
    uint64_t misplaced_last = 0;
    while (end - begin >= 2 * FPKI_PARTITION_BLOCK) {
        fpki_prim_ref *last = end - FPKI_PARTITION_BLOCK;
        if (misplaced_first == 0) {
            misplaced_first = fpki_classify_prims(begin, FPKI_PARTITION_BLOCK, split) ^ UINT32_MAX;
        }
        if (misplaced_last == 0) {
            misplaced_last = fpki_classify_prims(last, FPKI_PARTITION_BLOCK, split);
        }
        fpki_swap_marked(begin, &misplaced_first, last, &misplaced_last);
        begin += misplaced_first == 0 ? FPKI_PARTITION_BLOCK : 0;
        end -= misplaced_last == 0 ? FPKI_PARTITION_BLOCK : 0;
    }
    const uint64_t left = fpki_classify_prims(begin, (size_t)(end - begin), split);
    const uint32_t left_count = fpki_count_bits(left);
    const uint64_t left_side = ((uint64_t)1 << left_count) - 1;
    misplaced_first = left_side & ~left;
    misplaced_last = left & ~left_side;
    fpki_swap_marked(begin, &misplaced_first, begin, &misplaced_last);
    return (uint32_t)(begin - prims) + left_count;
}

/* Returns how many go left. The size axis gets a copy of its own, which keeps its test out of the
 * other's loops. */
FPKI_INLINE uint32_t fpki_partition(fpki_prim_ref *prims, uint32_t count, fpki_sah_split split) {
    if (split.axis == FPKI_AXIS_SIZE) {
        return fpki_partition_on_axis(prims, count,
                                      (fpki_sah_split){FPKI_AXIS_SIZE, split.threshold});
    }
    return fpki_partition_on_axis(prims, count, split);
}

#endif
