/* A lower bound, in floats, on the distances between a box of one operand and eight of the other.
 * Each box is an AABB in its operand's local space, so no transform needs an inverse.
 *
 * The bound is the best of three: the distance between the boxes' projections on the frame of
 * either operand, and the gap along the line between their centres. */
#ifndef FPK_SPATIAL_BOX_GAP_H
#define FPK_SPATIAL_BOX_GAP_H

#include "spatial/operand.h"

/* The directions are the axes of the first operand's frame, and then those of the second's. */
enum { FPKI_GAP_DIRECTIONS = 6 };

/* Added to a squared length, it keeps a direction no longer than 1 where the squares underflow. */
#define FPKI_LEAST_SQUARED_LENGTH 0x1p-100F

typedef struct fpki_gap_side {
    /* A local point is at offsets[d] + the sum of point[i] * axes[i][d] along direction d. */
    float axes[3][FPKI_LANES];
    float offsets[FPKI_LANES];
    float errors[3]; /* bound the rounding that each unit of a local coordinate brings */
} fpki_gap_side;

typedef struct fpki_gap_test {
    fpki_gap_side sides[2];
    float allowance;  /* the operands' radii, and the rounding that is the same for all boxes */
    double scale;     /* from world units to those of the bounds, whose squares cannot overflow */
    double magnitude; /* bounds the terms of all world coordinates */
} fpki_gap_test;

void fpki_gap_test_make(const fpki_operand *first, const fpki_operand *second, fpki_gap_test *test);

/* Returns a value above the bound of anything whose distance rounds to `distance` or less. */
FPKI_INLINE float fpki_gap_limit(const fpki_gap_test *test, float distance) {
    return (float)fpki_min((distance * (1 + 0x1p-21) + 0x1p-149) * test->scale + FLT_MIN, FLT_MAX);
}

/* The one box, along each direction. */
typedef struct fpki_projected_box {
    float centers[FPKI_LANES], radii[FPKI_LANES];
    float half_extents[3];
    float allowance;
    uint32_t side;
} fpki_projected_box;

FPKI_INLINE void fpki_project_box(const fpki_gap_test *test, uint32_t side, const fpk_box *box,
                                  fpki_projected_box *projected) {
    const fpki_gap_side *own = &test->sides[side];
    const float low[3] = {box->min.x, box->min.y, box->min.z};
    const float high[3] = {box->max.x, box->max.y, box->max.z};
    f32x8 centers = f32x8_load(own->offsets);
    f32x8 radii = f32x8_splat(0);
    float allowance = test->allowance;
    for (size_t i = 0; i < 3; i++) {
        const float center = 0.5F * (low[i] + high[i]);
        const float half = 0.5F * (high[i] - low[i]);
        const f32x8 axis = f32x8_load(own->axes[i]);
        centers = f32x8_madd(axis, f32x8_splat(center), centers);
        radii = f32x8_madd(f32x8_abs(axis), f32x8_splat(half), radii);
        allowance += own->errors[i] * (fabsf(center) + half);
        projected->half_extents[i] = half;
    }
    f32x8_store(projected->centers, centers);
    f32x8_store(projected->radii, radii);
    projected->allowance = allowance;
    projected->side = side;
}

/* Returns how far local axis i advances along a direction that is given in the first frame. */
FPKI_INLINE f32x8 fpki_gap_advance(const fpki_gap_side *side, size_t i, vec3x8 direction) {
    const float *axis = side->axes[i];
    return f32x8_abs(vec3x8_dot(direction, vec3x8_splat((fpk_vec3){axis[0], axis[1], axis[2]})));
}

/* `node` is the other operand's. Where boxes overlap the bound is negative, and the more so the
 * deeper they do, which leads a search to a contact. */
FPKI_INLINE f32x8 fpki_box_gaps(const fpki_gap_test *test, const fpki_projected_box *box,
                                const fpki_bvh_node *node) {
    const fpki_gap_side *side = &test->sides[1 - box->side];
    const f32x8 zero = f32x8_splat(0);
    f32x8 centers[3];
    f32x8 halves[3];
    f32x8 allowance = f32x8_splat(box->allowance);
    for (size_t i = 0; i < 3; i++) {
        const f32x8 low = f32x8_load(node->planes[i][0]);
        const f32x8 high = f32x8_load(node->planes[i][1]);
        centers[i] = f32x8_mul(f32x8_add(low, high), f32x8_splat(0.5F));
        halves[i] = f32x8_mul(f32x8_sub(high, low), f32x8_splat(0.5F));
        allowance = f32x8_madd(f32x8_add(f32x8_abs(centers[i]), halves[i]),
                               f32x8_splat(side->errors[i]), allowance);
    }
    f32x8 offsets[FPKI_GAP_DIRECTIONS];
    f32x8 squares[2] = {zero, zero};
    for (size_t d = 0; d < FPKI_GAP_DIRECTIONS; d++) {
        f32x8 radius = f32x8_splat(box->radii[d]);
        offsets[d] = f32x8_splat(side->offsets[d] - box->centers[d]);
        for (size_t i = 0; i < 3; i++) {
            const f32x8 axis = f32x8_splat(side->axes[i][d]);
            offsets[d] = f32x8_madd(axis, centers[i], offsets[d]);
            radius = f32x8_madd(f32x8_abs(axis), halves[i], radius);
        }
        const f32x8 gap = f32x8_max(f32x8_sub(f32x8_abs(offsets[d]), radius), zero);
        squares[d / 3] = f32x8_madd(gap, gap, squares[d / 3]);
    }
    const f32x8 in_frames = f32x8_sqrt(f32x8_max(squares[0], squares[1]));

    const vec3x8 between = {offsets[0], offsets[1], offsets[2]};
    const f32x8 length =
        f32x8_sqrt(f32x8_add(vec3x8_dot(between, between), f32x8_splat(FPKI_LEAST_SQUARED_LENGTH)));
    const f32x8 inverse = f32x8_div(f32x8_splat(1), length);
    const vec3x8 direction = vec3x8_mul(between, (vec3x8){inverse, inverse, inverse});
    f32x8 reach = zero;
    for (size_t i = 0; i < 3; i++) {
        reach = f32x8_madd(fpki_gap_advance(side, i, direction), halves[i], reach);
        reach = f32x8_madd(fpki_gap_advance(&test->sides[box->side], i, direction),
                           f32x8_splat(box->half_extents[i]), reach);
    }
    const f32x8 along = f32x8_sub(vec3x8_dot(between, direction), reach);
    const f32x8 overlaps = f32x8_sub(in_frames, f32x8_splat(FLT_MIN));
    return f32x8_sub(f32x8_select(overlaps, along, f32x8_max(along, in_frames)), allowance);
}

/* Returns those of `lanes` whose bounds are below the limit, and writes the bounds. */
FPKI_INLINE uint32_t fpki_lanes_within(const fpki_gap_test *test, const fpki_projected_box *box,
                                       const fpki_bvh_node *node, uint32_t lanes, float limit,
                                       float keys[FPKI_BVH_WIDTH]) {
    const f32x8 gaps = fpki_box_gaps(test, box, node);
    f32x8_store(keys, gaps);
    return lanes & f32x8_lt(gaps, f32x8_splat(limit));
}

#endif
