#include "bvh/sah_split.h"

enum {
    AXES = 4,
    MAX_BINS = 16,
    /* For fewer primitives than this, half the bins find an equally good split. */
    SMALL_RANGE = 64,
    /* A split is chosen from a sample of about this many primitives at most. */
    SAMPLE_SIZE = 256
};

typedef struct bin_table {
    fpki_aabb bounds[MAX_BINS][AXES];
    int32_t counts[MAX_BINS][AXES];
    f32x4 min_key, bins_per_key;
    uint32_t count;
} bin_table;

void fpki_prim_range_init(fpki_prim_range *range, fpki_prim_ref *prims, uint32_t count) {
    fpki_aabb bounds = fpki_aabb_empty();
    f32x4 min = f32x4_splat(INFINITY);
    f32x4 max = f32x4_splat(-INFINITY);
    for (uint32_t i = 0; i < count; i++) {
        const f32x4 keys = fpki_prim_ref_keys(&prims[i]);
        bounds = f32x8_max(f32x8_load(&prims[i]), bounds);
        min = f32x4_min(min, keys);
        max = f32x4_max(max, keys);
    }
    *range = (fpki_prim_range){bounds, fpki_aabb_make(min, max), prims, count};
}

/* A range with a large primitive, such as a ground plane, is binned whole, since a sample could
 * miss it. */
static uint32_t sample_stride(const fpki_prim_range *range, float longest_side) {
    const float largest_prim = f32x4_x(F32X4_BROADCAST(f32x8_low(range->bounds), 3));
    return largest_prim < 0.25F * longest_side ? range->count / SAMPLE_SIZE + 1 : 1;
}

static void fill_bins(bin_table *bins, const fpki_prim_range *range, uint32_t stride) {
    bins->count = range->count < SMALL_RANGE ? MAX_BINS / 2 : MAX_BINS;
    for (uint32_t bin = 0; bin < bins->count; bin++) {
        for (size_t axis = 0; axis < AXES; axis++) {
            bins->bounds[bin][axis] = fpki_aabb_empty();
            bins->counts[bin][axis] = 0;
        }
    }
    const f32x4 key_extents =
        f32x4_add(f32x8_low(range->key_bounds), f32x8_high(range->key_bounds));
    const f32x4 min_key = f32x4_negate(f32x8_low(range->key_bounds));
    const f32x4 bins_per_key = f32x4_div(f32x4_splat((float)bins->count * 0.999F),
                                         f32x4_max(key_extents, f32x4_splat(0x1p-120F)));
    for (uint32_t i = 0; i < range->count; i += stride) {
        const fpki_prim_ref *prim = &range->prims[i];
        const fpki_aabb bounds = f32x8_load(prim);
        int32_t bin[AXES];
        f32x4_store_integers(bin,
                             f32x4_mul(f32x4_sub(fpki_prim_ref_keys(prim), min_key), bins_per_key));
        for (size_t axis = 0; axis < AXES; axis++) {
            bins->bounds[bin[axis]][axis] = f32x8_max(bounds, bins->bounds[bin[axis]][axis]);
            bins->counts[bin[axis]][axis] += (int32_t)stride;
        }
    }
    bins->min_key = min_key;
    bins->bins_per_key = bins_per_key;
}

/* One side of a candidate split on each of the four axes, which grows bin by bin. */
typedef struct split_side {
    fpki_aabb bounds[AXES];
    f32x4 counts;
} split_side;

FPKI_INLINE split_side empty_split_side(void) {
    const fpki_aabb empty = fpki_aabb_empty();
    return (split_side){{empty, empty, empty, empty}, f32x4_splat(0)};
}

/* Adds a bin, and returns the side's SAH cost on each axis: its area times its number of leaves, or
 * NaN while it is empty. `scale` keeps the areas in a float's range, and `thickness` ranks AABBs
 * that have no area. */
FPKI_INLINE f32x4 add_bin(split_side *side, const bin_table *bins, uint32_t bin, f32x4 scale) {
    f32x4 extents[AXES];
    for (size_t axis = 0; axis < AXES; axis++) {
        side->bounds[axis] = f32x8_max(bins->bounds[bin][axis], side->bounds[axis]);
        extents[axis] = f32x4_add(f32x8_low(side->bounds[axis]), f32x8_high(side->bounds[axis]));
    }
    side->counts = f32x4_add(side->counts, f32x4_load_integers(bins->counts[bin]));
    f32x4_transpose(extents);
    const f32x4 thickness = f32x4_splat(0x1p-20F);
    const f32x4 x = f32x4_add(f32x4_mul(extents[0], scale), thickness);
    const f32x4 y = f32x4_add(f32x4_mul(extents[1], scale), thickness);
    const f32x4 z = f32x4_mul(extents[2], scale);
    const f32x4 area = f32x4_add(f32x4_mul(x, y), f32x4_mul(f32x4_add(x, y), z));
    return f32x4_mul(area, f32x4_ceil_div8(side->counts));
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
                f32x4_add(bins->min_key, f32x4_div(f32x4_splat((float)bin), bins->bins_per_key)));
    return (fpki_sah_split){(fpki_split_axis)axis, thresholds[axis]};
}

/* Partitions by Lomuto's scheme, which needs no branch. */
static uint32_t partition(fpki_prim_ref *prims, uint32_t count, fpki_sah_split split) {
    size_t left_count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t goes_left = fpki_goes_left(&prims[i], split);
        const f32x8 prim = f32x8_load(&prims[i]);
        f32x8_store(&prims[i], f32x8_load(&prims[left_count]));
        f32x8_store(&prims[left_count], prim);
        left_count += goes_left;
    }
    return (uint32_t)left_count;
}

uint32_t fpki_prim_range_split(const fpki_prim_range *range, fpki_sah_split *split) {
    const float longest_side = f32x4_x(f32x4_max3(fpki_aabb_extents(range->bounds)));
    const uint32_t stride = sample_stride(range, longest_side);
    bin_table bins;
    fill_bins(&bins, range, stride);
    *split = cheapest_split(&bins, longest_side);
    if (split->axis == FPKI_AXIS_NONE && stride > 1) {
        fill_bins(&bins, range, 1);
        *split = cheapest_split(&bins, longest_side);
    }
    const uint32_t left_count =
        split->axis == FPKI_AXIS_NONE ? 0 : partition(range->prims, range->count, *split);
    if (left_count == 0 || left_count == range->count) {
        split->axis = FPKI_AXIS_NONE;
        return range->count / 2;
    }
    return left_count;
}
