#include "bvh/sah_split.h"

enum {
    AXES = 4,
    MOST_BINS = 16,
    /* Below this many items, half the bins find as good a cut. */
    FEW_ITEMS = 64,
    /* A cut is chosen from about this many items at most. */
    SAMPLE_SIZE = 256
};

typedef struct bins {
    fpki_aabb bounds[MOST_BINS][AXES];
    int32_t counts[MOST_BINS][AXES];
    f32x4 first_key, bins_a_key;
    uint32_t count;
} bins;

void fpki_prim_range_init(fpki_prim_range *range, fpki_prim_ref *prims, uint32_t count) {
    fpki_aabb bounds = fpki_aabb_empty();
    f32x4 least = f32x4_splat(INFINITY);
    f32x4 most = f32x4_splat(-INFINITY);
    for (uint32_t i = 0; i < count; i++) {
        const f32x4 keys = fpki_prim_ref_keys(&prims[i]);
        bounds = f32x8_max(f32x8_load(&prims[i]), bounds);
        least = f32x4_min(least, keys);
        most = f32x4_max(most, keys);
    }
    *range = (fpki_prim_range){bounds, fpki_aabb_make(least, most), prims, count};
}

/* A sample could miss the one large item that matters most, such as the ground. */
static uint32_t sample_stride(const fpki_prim_range *range, float longest_side) {
    const float largest_item = f32x4_x(F32X4_BROADCAST(f32x8_low(range->bounds), 3));
    return largest_item < 0.25F * longest_side ? range->count / SAMPLE_SIZE + 1 : 1;
}

static void fill_bins(bins *table, const fpki_prim_range *range, uint32_t stride) {
    table->count = range->count < FEW_ITEMS ? MOST_BINS / 2 : MOST_BINS;
    for (uint32_t bin = 0; bin < table->count; bin++) {
        for (size_t axis = 0; axis < AXES; axis++) {
            table->bounds[bin][axis] = fpki_aabb_empty();
            table->counts[bin][axis] = 0;
        }
    }
    const f32x4 spread = f32x4_add(f32x8_low(range->keys), f32x8_high(range->keys));
    const f32x4 first_key = f32x4_negate(f32x8_low(range->keys));
    const f32x4 bins_a_key = f32x4_div(f32x4_splat((float)table->count * 0.999F),
                                       f32x4_max(spread, f32x4_splat(0x1p-120F)));
    for (uint32_t i = 0; i < range->count; i += stride) {
        const fpki_prim_ref *prim = &range->prims[i];
        const fpki_aabb bounds = f32x8_load(prim);
        int32_t bin[AXES];
        f32x4_store_integers(bin,
                             f32x4_mul(f32x4_sub(fpki_prim_ref_keys(prim), first_key), bins_a_key));
        for (size_t axis = 0; axis < AXES; axis++) {
            table->bounds[bin[axis]][axis] = f32x8_max(bounds, table->bounds[bin[axis]][axis]);
            table->counts[bin[axis]][axis] += (int32_t)stride;
        }
    }
    table->first_key = first_key;
    table->bins_a_key = bins_a_key;
}

/* One side of a cut, on all four axes, as it grows bin by bin. */
typedef struct side {
    fpki_aabb bounds[AXES];
    f32x4 counts;
} side;

FPKI_INLINE side empty_side(void) {
    const fpki_aabb empty = fpki_aabb_empty();
    return (side){{empty, empty, empty, empty}, f32x4_splat(0)};
}

/* Adds a bin, and returns area times leaves on each axis: NaN while the side is empty. `scale`
 * keeps areas in a float's range, and the small thickness ranks boxes that have none. */
FPKI_INLINE f32x4 grow_side(side *grown, const bins *table, uint32_t bin, f32x4 scale) {
    f32x4 sides[AXES];
    for (size_t axis = 0; axis < AXES; axis++) {
        grown->bounds[axis] = f32x8_max(table->bounds[bin][axis], grown->bounds[axis]);
        sides[axis] = f32x4_add(f32x8_low(grown->bounds[axis]), f32x8_high(grown->bounds[axis]));
    }
    grown->counts = f32x4_add(grown->counts, f32x4_load_integers(table->counts[bin]));
    f32x4_transpose(sides);
    const f32x4 thickness = f32x4_splat(0x1p-20F);
    const f32x4 x = f32x4_add(f32x4_mul(sides[0], scale), thickness);
    const f32x4 y = f32x4_add(f32x4_mul(sides[1], scale), thickness);
    const f32x4 z = f32x4_mul(sides[2], scale);
    const f32x4 area = f32x4_add(f32x4_mul(x, y), f32x4_mul(f32x4_add(x, y), z));
    return f32x4_mul(area, f32x4_ceil_div8(grown->counts));
}

static fpki_sah_split cheapest_cut(const bins *table, float longest_side) {
    const f32x4 scale = f32x4_splat(1.0F / (longest_side + 0x1p-120F));
    f32x4 costs[MOST_BINS]; /* of cutting before each bin */
    side after = empty_side();
    for (uint32_t bin = table->count - 1; bin > 0; bin--) {
        costs[bin] = grow_side(&after, table, bin, scale);
    }
    side before = empty_side();
    f32x4 least = f32x4_splat(INFINITY);
    for (uint32_t bin = 1; bin < table->count; bin++) {
        costs[bin] = f32x4_add(costs[bin], grow_side(&before, table, bin - 1, scale));
        least = f32x4_min(costs[bin], least);
    }
    least = f32x4_negate(least);
    least = f32x4_negate(f32x4_max(f32x4_max3(least), F32X4_BROADCAST(least, 3)));

    uint64_t cheapest = 0;
    for (uint32_t bin = 1; bin < table->count; bin++) {
        cheapest |= (uint64_t)f32x4_le(costs[bin], least) << (AXES * bin);
    }
    if (cheapest == 0) {
        return (fpki_sah_split){FPKI_AXIS_NONE, 0};
    }
    const uint32_t bin = fpki_lowest_bit(cheapest) / AXES;
    const uint32_t axis = fpki_lowest_bit(cheapest) % AXES;
    float thresholds[AXES];
    f32x4_store(thresholds,
                f32x4_add(table->first_key, f32x4_div(f32x4_splat((float)bin), table->bins_a_key)));
    return (fpki_sah_split){(fpki_split_axis)axis, thresholds[axis]};
}

/* Lomuto's scheme, which needs no branch. */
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
    bins table;
    fill_bins(&table, range, stride);
    *split = cheapest_cut(&table, longest_side);
    if (split->axis == FPKI_AXIS_NONE && stride > 1) {
        fill_bins(&table, range, 1);
        *split = cheapest_cut(&table, longest_side);
    }
    const uint32_t left_count =
        split->axis == FPKI_AXIS_NONE ? 0 : partition(range->prims, range->count, *split);
    if (left_count == 0 || left_count == range->count) {
        split->axis = FPKI_AXIS_NONE;
        return range->count / 2;
    }
    return left_count;
}

uint32_t fpki_split_prims(fpki_prim_ref *prims, uint32_t count, fpki_sah_split *split) {
    fpki_prim_range range;
    fpki_prim_range_init(&range, prims, count);
    return fpki_prim_range_split(&range, split);
}
