/* The conservative float tests that cull most of a leaf's triangles at once. leaf_confirm.h decides
 * the rest.
 *
 * They shear space so that the ray runs along its dominant axis, which leaves a test of whether a
 * 2D triangle holds the origin (Woop, Benthin and Wald 2013). */
#ifndef FPK_RAYCAST_LEAF_TEST_H
#define FPK_RAYCAST_LEAF_TEST_H

#include "math/simd_ordered.h"
#include "mesh/leaf.h"
#include "raycast/slab_test.h"

/* With the axes rotated so that z is the dominant one, the sheared coordinates of a point are
 * x + offset[0] + slope[0] * z, and y + offset[1] + slope[1] * z. */
typedef struct fpki_shear {
    float slope[2], offset[2];
    float origin_norm;
    const uint32_t *axes; /* see fpki_rotated_axes */
} fpki_shear;

/* Returns the x, y and z of that rotation. */
FPKI_INLINE const uint32_t *fpki_rotated_axes(uint32_t dominant_axis) {
    static const uint32_t rotations[3][4] = {{1, 2, 0, 0}, {2, 0, 1, 1}, {0, 1, 2, 2}};
    return rotations[dominant_axis];
}

/* This is added to the origin's norm, so that the error bounds cover underflow. */
#define FPKI_UNDERFLOW_MARGIN 0x1p-100F

/* The dominant axis is that on which the direction is largest. */
FPKI_INLINE void fpki_shear_init(fpki_shear *shear, const fpki_ray_f32 *ray) {
    const uint32_t *axes = fpki_rotated_axes(
        fpki_lowest_bit(f32x4_le(ray->direction_norm, f32x4_abs(ray->direction))));
    const f32x4 origin = f32x4_permute(ray->origin, axes);
    const f32x4 direction = f32x4_permute(ray->direction, axes);
    const f32x4 slope = f32x4_div(direction, F32X4_BROADCAST(direction, 2));
    const f32x4 offset = f32x4_sub(f32x4_mul(slope, F32X4_BROADCAST(origin, 2)), origin);
    f32x4_store(shear, f32x4_join_xy(f32x4_negate(slope), offset));
    shear->origin_norm = f32x4_x(ray->origin_norm) + FPKI_UNDERFLOW_MARGIN;
    shear->axes = axes;
}

/* Returns the sheared x or y, for an `i` of 0 or 1. */
FPKI_INLINE f32x8 fpki_sheared(const fpki_shear *shear, size_t i, f32x8 coordinate, f32x8 z) {
    return f32x8_madd(z, f32x8_splat(shear->slope[i]),
                      f32x8_add(coordinate, f32x8_splat(shear->offset[i])));
}

/* For the eight triangles from `first` on. One is culled only if two of its edge functions differ
 * in sign by more than their error. An overflow reaches the error bound first, and then nothing is
 * culled. */
FPKI_INLINE uint32_t fpki_filter_by_edges(fpki_leaf leaf, size_t first, const fpki_shear *shear) {
    f32x8 x[3];
    f32x8 y[3];
    f32x8 z[3];
    for (size_t i = 0; i < 3; i++) {
        const vec3x8 corners = fpki_leaf_corners(leaf, first, i, shear->axes);
        x[i] = fpki_sheared(shear, 0, corners.x, corners.z);
        y[i] = fpki_sheared(shear, 1, corners.y, corners.z);
        z[i] = corners.z;
    }
    const f32x8 u = f32x8_msub(x[2], y[0], f32x8_mul(y[2], x[0]));
    const f32x8 v = f32x8_msub(x[0], y[1], f32x8_mul(y[0], x[1]));
    const f32x8 w = f32x8_msub(x[1], y[2], f32x8_mul(y[1], x[2]));

    /* A sheared coordinate's error is under d = 2^-20 * size, so an edge function's error is under
     * 4 * d * (spread + d). */
    const f32x8 spread =
        f32x8_max(f32x8_max_norm(x[0], x[1], x[2]), f32x8_max_norm(y[0], y[1], y[2]));
    const f32x8 size = f32x8_add(
        spread, f32x8_add(f32x8_max_norm(z[0], z[1], z[2]), f32x8_splat(shear->origin_norm)));
    const f32x8 product = f32x8_mul(f32x8_madd(size, f32x8_splat(0x1p-20F), spread), size);
    const f32x8 error = f32x8_madd(product, f32x8_splat(0x1p-18F), f32x8_splat(0x1p-120F));
    return fpki_signs_disagree(u, v, w, error) ^ 0xFF;
}

/* Angles are 16-bit integers, with 2^16 units to a turn. Each is the low bits of a float, whose
 * bias sets the worth of its last bit: 2^-14 for an angle, in which 1 is a quarter turn, and 4 for
 * an error. */
#define FPKI_ANGLE_BIAS 0x1.8p9F
#define FPKI_ANGLE_ERROR_BIAS 0x1p25F

/* Eight vertices as the ray sees them. */
typedef struct fpki_vertex_angles {
    f32x8 angles; /* around the ray */
    f32x8 errors; /* four times a bound on each angle's error */
} fpki_vertex_angles;

/* The radius is |x| + |y|, and the angle is measured along that diamond, which keeps the order of
 * directions, and puts opposite ones half a turn apart. */
FPKI_INLINE fpki_vertex_angles fpki_angles_around_ray(fpki_leaf leaf, size_t first,
                                                      const fpki_shear *shear) {
    const uint32_t *axes = shear->axes;
    const f32x8 z = fpki_leaf_vertex_row(leaf, axes[2], first);
    const f32x8 x = fpki_sheared(shear, 0, fpki_leaf_vertex_row(leaf, axes[0], first), z);
    const f32x8 y = fpki_sheared(shear, 1, fpki_leaf_vertex_row(leaf, axes[1], first), z);
    const f32x8 inverse = f32x8_reciprocal_estimate(f32x8_add(f32x8_abs(x), f32x8_abs(y)));
    const f32x8 from_negative_x = f32x8_madd(x, inverse, f32x8_splat(FPKI_ANGLE_BIAS + 1));
    /* A sheared coordinate's error is under 2^-20 * (size + radius). That moves the angle by under
     * 2^-4 * size / radius units. The reciprocal's estimate, the rounding and the complement below
     * add 9.5 at most, which leaves no room in these 10 for a coarser estimate. */
    const f32x8 size = f32x8_add(f32x8_abs(z), f32x8_splat(shear->origin_norm));
    const f32x8 errors = f32x8_madd(size, inverse, f32x8_splat(FPKI_ANGLE_ERROR_BIAS + 4 * 4 * 10));
    /* Where y is negative, complementing the bits mirrors the angle into the other half turn. */
    return (fpki_vertex_angles){f32x8_xor(from_negative_x, f32x8_sign_mask(y)),
                                f32x8_and(errors, fpki_leaf_vertex_mask(leaf, first))};
}

/* For an indexed leaf. Each vertex is reduced to a 16-bit angle around the ray, so that one lookup
 * serves a corner of all 16 triangles. The three sides of a triangle that the ray hits span a whole
 * turn between them, and those of any other span less. */
FPKI_INLINE uint32_t fpki_filter_by_angles(fpki_leaf leaf, const fpki_shear *shear) {
    const fpki_vertex_angles low = fpki_angles_around_ray(leaf, 0, shear);
    const fpki_vertex_angles high = fpki_angles_around_ray(leaf, FPKI_LANES, shear);
    const i16_table table = i16_table_from(low.angles, high.angles);
    i16x16 angles[3];
    i16x16_lookup3(&table, fpki_leaf_corner_indices(leaf), leaf.count, angles);

    /* The three sides span twice the arc between the outermost corners, so their sum is off by four
     * times an angle's error at most. A vertex very near the ray saturates it, and then nothing is
     * culled. */
    const f32x8 worst =
        f32x8_min_bits(f32x8_reduce_max_bits(f32x8_max_bits(low.errors, high.errors)),
                       f32x8_splat(FPKI_ANGLE_ERROR_BIAS + 4 * UINT16_MAX));
    i16x16 sides[3];
    for (size_t i = 0; i < 3; i++) {
        sides[i] = i16x16_abs(i16x16_sub(angles[i], angles[(i + 1) % 3]));
    }
    return i16x16_all_ones(
        i16x16_add_saturated(i16x16_add_saturated(sides[0], sides[1]),
                             i16x16_add_saturated(sides[2], i16x16_broadcast(worst))));
}

/* Returns a bit for each triangle that the ray may hit. */
FPKI_INLINE uint32_t fpki_filter_leaf(fpki_leaf leaf, const fpki_shear *shear) {
    return fpki_leaf_lanes(leaf) &
           (fpki_leaf_is_indexed(leaf) ? fpki_filter_by_angles(leaf, shear)
                                       : fpki_filter_by_edges(leaf, 0, shear));
}

#endif
