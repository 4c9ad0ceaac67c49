#include "bvh/sah_split.h"

#include "bvh/partition.h"

enum {
    AXES = 4,
    MAX_BINS = 16,
    BIN_ROW_BYTES = 256,
    /* A split is chosen from a sample: this fraction of the primitives, within these limits. */
    SAMPLE_DIVISOR = 8,
    MIN_SAMPLE_SIZE = 32,
    MAX_SAMPLE_SIZE = 256,
    MAX_SHORT_RANGE = MIN_SAMPLE_SIZE * SAMPLE_DIVISOR,
    /* A primitive that is as long as its range weighs as much as this many small ones. */
    MAX_WEIGHT = 2048,
    /* Unlucky pivots end the search for a median early, so that its time stays linear. */
    MAX_PIVOTS = 48
};

/* A primitive is large from this fraction of its range's longest side. In a short range even
 * primitives of one size are a good part of that side. */
#define LARGE_PRIM_FRACTION 0.25F
#define LARGE_PRIM_FRACTION_IF_SHORT 0.75F
/* A long range with a large primitive bins all those above this fraction. */
#define WEIGHED_PRIM_FRACTION 0.125F

/* One bin on each axis. Its size is a power of two, so that a key scales straight to its offset. */
typedef struct bin_row {
    _Alignas(BIN_ROW_BYTES) fpki_aabb bounds[AXES];
    int32_t weights[AXES]; /* in small primitives */
} bin_row;

typedef struct bin_table {
    bin_row bins[MAX_BINS];
    f32x4 min_key, bytes_per_key;
    uint32_t count;
} bin_table;

void fpki_prim_range_init(fpki_prim_range *range, fpki_prim_ref *prims, uint32_t count) {
    fpki_aabb even = f32x8_load(prims);
    fpki_aabb odd = f32x8_load(&prims[count - 1]);
    for (const fpki_prim_ref *pair = prims + 1; pair < prims + count - 1; pair += 2) {
        even = f32x8_max(even, f32x8_load(pair));
        odd = f32x8_max(odd, f32x8_load(pair + 1));
    }
    *range = (fpki_prim_range){f32x8_max(even, odd), prims, count};
}

static uint32_t sample_stride(uint32_t count) {
    if (count <= MAX_SHORT_RANGE) {
        return (count - 1) / MIN_SAMPLE_SIZE + 1;
    }
    return count <= MAX_SAMPLE_SIZE * SAMPLE_DIVISOR ? SAMPLE_DIVISOR : count / MAX_SAMPLE_SIZE;
}

/* For few primitives, fewer bins find an equally good split. */
static uint32_t bin_count_for(uint32_t sample_size) {
    if (sample_size < 24) {
        return MAX_BINS / 4;
    }
    return sample_size < 64 ? MAX_BINS / 2 : MAX_BINS;
}

/* Empties the bins, and spreads them over the keys of every `stride`th primitive. */
FPKI_INLINE void prepare_bins(bin_table *bins, const fpki_prim_range *range, uint32_t stride) {
    bins->count = bin_count_for(range->count / stride);
    for (uint32_t bin = 0; bin < bins->count; bin++) {
        for (size_t axis = 0; axis < AXES; axis++) {
            bins->bins[bin].bounds[axis] = fpki_aabb_empty();
            bins->bins[bin].weights[axis] = 0;
        }
    }
    f32x4 min = f32x4_splat(INFINITY);
    f32x4 max = f32x4_splat(-INFINITY);
    for (size_t i = 0; i < range->count; i += stride) {
        const f32x4 keys = fpki_prim_ref_keys(&range->prims[i]);
        min = f32x4_min(min, keys);
        max = f32x4_max(max, keys);
    }
    bins->min_key = min;
    bins->bytes_per_key = f32x4_div(f32x4_splat((float)(bins->count * BIN_ROW_BYTES) * 0.999F),
                                    f32x4_max(f32x4_sub(max, min), f32x4_splat(0x1p-114F)));
}

/* Bins a primitive on the first `axis_count` axes, which is a constant. */
FPKI_INLINE void bin_prim(bin_table *bins, const fpki_prim_ref *prim, int32_t weight,
                          size_t axis_count) {
    const fpki_aabb bounds = f32x8_load(prim);
    uint32_t offsets[AXES];
    f32x4_store_integers(offsets, f32x4_mul(f32x4_sub(fpki_prim_ref_keys(prim), bins->min_key),
                                            bins->bytes_per_key));
    for (size_t axis = 0; axis < axis_count; axis++) {
        bin_row *row =
            (bin_row *)(void *)((char *)bins->bins + (offsets[axis] & (0U - BIN_ROW_BYTES)));
        row->bounds[axis] = f32x8_max(bounds, row->bounds[axis]);
        row->weights[axis] += weight;
    }
}

FPKI_INLINE void bin_sample(bin_table *bins, fpki_prim_range range, uint32_t stride,
                            size_t axis_count) {
    prepare_bins(bins, &range, stride);
    for (size_t i = 0; i < range.count; i += stride) {
        bin_prim(bins, &range.prims[i], (int32_t)stride, axis_count);
    }
}

/* Bins every large primitive, since a sample could miss a wall or a ground plane, and a sample of
 * the others. A large one inflates every node above it, so its weight grows with its square. */
static void bin_mixed_sizes(bin_table *bins, fpki_prim_range range, float longest_side) {
    const float min_weighed_size = WEIGHED_PRIM_FRACTION * longest_side;
    const uint32_t weight_limit = INT32_MAX / range.count - 1; /* so that no sum overflows */
    const float max_weight = (float)(weight_limit < MAX_WEIGHT ? weight_limit : MAX_WEIGHT);
    prepare_bins(bins, &range, 1);
    for (size_t i = 0; i < range.count; i++) {
        if (range.prims[i].size > min_weighed_size) {
            const float size = range.prims[i].size / longest_side;
            bin_prim(bins, &range.prims[i], 1 + (int32_t)(size * size * max_weight), AXES);
        }
    }
    const uint32_t stride = sample_stride(range.count);
    for (size_t i = 0; i < range.count; i += stride) {
        if (range.prims[i].size <= min_weighed_size) {
            bin_prim(bins, &range.prims[i], (int32_t)stride, AXES);
        }
    }
}

/* One side of a candidate split on each of the four axes, which grows bin by bin. */
typedef struct split_side {
    fpki_aabb bounds[AXES];
    f32x4 weights;
} split_side;

FPKI_INLINE split_side empty_split_side(void) {
    const fpki_aabb empty = fpki_aabb_empty();
    return (split_side){{empty, empty, empty, empty}, f32x4_splat(0)};
}

/* Adds a bin, and returns the side's SAH cost on each axis: its area times its number of leaves to
 * the power 3/4, since a ray enters fewer of them the more there are; or NaN while it is empty.
 * `scale` keeps the areas in a float's range, and `thickness` ranks AABBs that have no area. */
FPKI_INLINE f32x4 add_bin(split_side *side, const bin_table *bins, uint32_t bin, f32x4 scale) {
    f32x4 extents[AXES];
    for (size_t axis = 0; axis < AXES; axis++) {
        side->bounds[axis] = f32x8_max(bins->bins[bin].bounds[axis], side->bounds[axis]);
        extents[axis] = f32x4_add(f32x8_low(side->bounds[axis]), f32x8_high(side->bounds[axis]));
    }
    side->weights = f32x4_add(side->weights, f32x4_load_integers(bins->bins[bin].weights));
    f32x4_transpose(extents);
    const f32x4 thickness = f32x4_splat(0x1p-20F);
    const f32x4 x = f32x4_add(f32x4_mul(extents[0], scale), thickness);
    const f32x4 y = f32x4_add(f32x4_mul(extents[1], scale), thickness);
    const f32x4 z = f32x4_mul(extents[2], scale);
    const f32x4 area = f32x4_add(f32x4_mul(x, y), f32x4_mul(f32x4_add(x, y), z));
    const f32x4 root = f32x4_sqrt(f32x4_ceil_div8(side->weights));
    return f32x4_mul(f32x4_mul(area, root), f32x4_sqrt(root));
}

static fpki_sah_split cheapest_split(const bin_table *bins, float longest_side) {
    const f32x4 scale = f32x4_splat(1.0F / (longest_side + 0x1p-120F));
    f32x4 costs[MAX_BINS]; /* of splitting before each bin */
    split_side right = empty_split_side();
    for (uint32_t bin = bins->count - 1; bin > 0; bin--) {
        costs[bin] = add_bin(&right, bins, bin, scale);
    }
    split_side left = empty_split_side();
    f32x4 min = f32x4_splat(INFINITY);
    for (uint32_t bin = 1; bin < bins->count; bin++) {
        costs[bin] = f32x4_add(costs[bin], add_bin(&left, bins, bin - 1, scale));
        min = f32x4_min(costs[bin], min);
    }
    min = f32x4_negate(min);
    min = f32x4_negate(f32x4_max(f32x4_max3(min), F32X4_BROADCAST(min, 3)));

    uint64_t cheapest = 0;
    for (uint32_t bin = 1; bin < bins->count; bin++) {
        cheapest |= (uint64_t)f32x4_le(costs[bin], min) << (AXES * bin);
    }
    if (cheapest == 0) {
        return (fpki_sah_split){FPKI_AXIS_NONE, 0};
    }
    const uint32_t bin = fpki_lowest_bit(cheapest) / AXES;
    const uint32_t axis = fpki_lowest_bit(cheapest) % AXES;
    float thresholds[AXES];
    f32x4_store(thresholds,
                f32x4_add(bins->min_key, f32x4_div(f32x4_splat((float)(bin * BIN_ROW_BYTES)),
                                                   bins->bytes_per_key)));
    return (fpki_sah_split){(fpki_split_axis)axis, thresholds[axis]};
}

uint32_t fpki_prim_range_split(const fpki_prim_range *range, fpki_sah_split *split) {
    const float longest_side = f32x4_x(f32x4_max3(fpki_aabb_extents(range->bounds)));
    const float largest_prim = f32x4_x(F32X4_BROADCAST(f32x8_low(range->bounds), 3));
    const bool is_short = range->count <= MAX_SHORT_RANGE;
    const float large_fraction = is_short ? LARGE_PRIM_FRACTION_IF_SHORT : LARGE_PRIM_FRACTION;
    bin_table bins;
    split->axis = FPKI_AXIS_NONE;
    if (largest_prim < large_fraction * longest_side) {
        bin_sample(&bins, *range, sample_stride(range->count), FPKI_AXIS_SIZE);
        *split = cheapest_split(&bins, longest_side);
    } else if (!is_short) {
        bin_mixed_sizes(&bins, *range, longest_side);
        *split = cheapest_split(&bins, longest_side);
    }
    /* Left are a short range with a large primitive, and one whose sample gave no split. */
    if (split->axis == FPKI_AXIS_NONE) {
        bin_sample(&bins, *range, 1, AXES);
        *split = cheapest_split(&bins, longest_side);
    }
    const uint32_t left_count =
        split->axis == FPKI_AXIS_NONE ? 0 : fpki_partition(range->prims, range->count, *split);
    if (left_count == 0 || left_count == range->count) {
        split->axis = FPKI_AXIS_NONE;
        return range->count / 2;
    }
    return left_count;
}

/* Returns the first primitive that goes right. */
static FPKI_NOINLINE fpki_prim_ref *partition_span(fpki_prim_ref *begin, const fpki_prim_ref *end,
                                                   fpki_sah_split split) {
    return begin + fpki_partition(begin, (uint32_t)(end - begin), split);
}

/* This is Hoare's selection (1961). Each pivot takes two partitions, which set apart the keys that
 * equal it, so that it ends on repeated keys too. */
uint32_t fpki_prim_range_split_at_median(const fpki_prim_range *range, fpki_split_axis axis) {
    fpki_prim_ref *const median = range->prims + range->count / 2;
    fpki_prim_ref *begin = range->prims;
    fpki_prim_ref *end = begin + range->count;
    for (uint32_t i = 0; i < MAX_PIVOTS && begin <= median && median < end; i++) {
        float keys[AXES];
        f32x4_store(keys, fpki_prim_ref_keys(begin + (end - begin) / 2));
        fpki_prim_ref *equal = partition_span(begin, end, (fpki_sah_split){axis, keys[axis]});
        if (median < equal) {
            end = equal;
        } else {
            begin = partition_span(equal, end,
                                   (fpki_sah_split){axis, nextafterf(keys[axis], INFINITY)});
        }
    }
    return range->count / 2;
}
