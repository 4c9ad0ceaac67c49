/* The slab test of a ray against a node's eight AABBs, in floats. It is conservative: it may pass
 * an AABB that the ray misses, but never culls one that the exact ray hits (after Ize 2013). */
#ifndef FPK_RAYCAST_SLAB_TEST_H
#define FPK_RAYCAST_SLAB_TEST_H

#include "bvh/aabb.h"
#include "geometry/ray.h"
#include "math/simd_f32.h"

/* Directions and coordinates between these magnitudes keep every product in a float's range. Other
 * rays are rescaled. */
#define FPKI_MIN_UNSCALED 0x1p-40F
#define FPKI_MAX_UNSCALED 0x1p40F

/* A smaller component of an unscaled direction is clamped to this, so that no inverse is infinite.
 * That moves the ray by less than FPKI_CLAMP_MARGIN times the distances involved. */
#define FPKI_MIN_DIRECTION 0x1p-82F
#define FPKI_CLAMP_MARGIN 0x1p-40F

/* A ray in floats, for the culling tests. Its t is t_scale times the caller's. The fields after the
 * direction have one value in every lane. */
typedef struct fpki_ray_f32 {
    f32x4 origin, direction; /* the last lanes are unused */
    f32x4 origin_norm;       /* the max norm; infinite if the origin overflows a float */
    f32x4 direction_norm;
    f32x4 min_direction; /* the clamp on the direction */
    f32x4 clamp_margin;  /* how far the clamp may move the ray */
    double t_scale;
} fpki_ray_f32;

/* On each axis, t = plane * inverse + offset. */
typedef struct fpki_slab {
    float inverse[4], near_offset[4], far_offset[4];
    float t_min, t_max;
    const uint32_t *rows; /* byte offsets in a node: the planes that the ray enters by, then those
                             that it leaves by */
} fpki_slab;

/* `origin` and `direction` are rounded from doubles, unless the caller gave them. Returns false if
 * the ray needs fpki_rescale. */
FPKI_INLINE bool fpki_ray_f32_init(fpki_ray_f32 *ray, f32x4 origin, f32x4 direction,
                                   float bvh_max_abs_coord) {
    ray->origin = origin;
    ray->direction = direction;
    ray->origin_norm = f32x4_max3(f32x4_abs(origin));
    ray->direction_norm = f32x4_max3(f32x4_abs(direction));
    const f32x4 max_abs_coord = f32x4_add(ray->origin_norm, f32x4_splat(bvh_max_abs_coord));
    ray->min_direction = f32x4_splat(FPKI_MIN_DIRECTION);
    ray->clamp_margin = f32x4_mul(max_abs_coord, f32x4_splat(FPKI_CLAMP_MARGIN));
    ray->t_scale = 1;
    return f32x4_x(f32x4_min(ray->direction_norm, max_abs_coord)) >= FPKI_MIN_UNSCALED &&
           f32x4_x(f32x4_max(ray->direction_norm, max_abs_coord)) <= FPKI_MAX_UNSCALED;
}

/* Rescales the direction to the size of the scene, and t by the inverse, so that tiny and huge
 * worlds stay in a float's range. */
FPKI_INLINE fpki_ray_f32 fpki_rescale(fpki_ray3d exact, float bvh_max_abs_coord) {
    const double max_abs_coord =
        fpki_max(vec3d_max_norm(exact.origin) + bvh_max_abs_coord, 0x1p-60);
    fpki_ray_f32 ray;
    if (max_abs_coord < 0x1p123) {
        ray.t_scale = vec3d_max_norm(exact.direction) / (max_abs_coord * 0x1p-8);
        ray.origin = f64x4_round(f64x4_from(exact.origin));
        ray.direction = f64x4_round(f64x4_from(vec3d_scale(exact.direction, 1 / ray.t_scale)));
        ray.clamp_margin = f32x4_splat((float)max_abs_coord * FPKI_CLAMP_MARGIN);
        ray.origin_norm = f32x4_max3(f32x4_abs(ray.origin));
    } else { /* every AABB will pass, at a t of 0 */
        ray.t_scale = 0;
        ray.origin = f32x4_splat(0);
        ray.direction = f32x4_splat(0x1p120F);
        ray.clamp_margin = f32x4_splat(0x1p122F);
        ray.origin_norm = f32x4_splat(INFINITY);
    }
    ray.direction_norm = f32x4_max3(f32x4_abs(ray.direction));
    ray.min_direction =
        f32x4_mul(ray.direction_norm, f32x4_splat(FPKI_MIN_DIRECTION / FPKI_MIN_UNSCALED));
    return ray;
}

/* fpki_slab_start and fpki_slab_end convert the ends of a range to the slab test's t. A hit's t is
 * rounded before it is ranked; the AABBs' padding covers that, but not the underflow of a rescaled
 * t. Neither is -0, since the stack orders distances by their bits. */
FPKI_INLINE float fpki_slab_start(float t, double t_scale) {
    return FPKI_UNLIKELY(t_scale != 1) ? (float)fpki_max((t * (1 - 0x1p-21) - FLT_MIN) * t_scale, 0)
                                       : fabsf(t);
}

FPKI_INLINE float fpki_slab_end(float t, double t_scale) {
    return FPKI_UNLIKELY(t_scale != 1) ? (float)((t * (1 + 0x1p-21) + FLT_MIN) * t_scale + FLT_MIN)
                                       : t + 0.0F;
}

/* Bit n of `backward_axes` is set if the ray runs towards the min of axis n. */
FPKI_INLINE const uint32_t *fpki_slab_rows(uint32_t backward_axes) {
    enum { X0 = 0, X1 = 32, Y0 = 64, Y1 = 96, Z0 = 128, Z1 = 160 };
    static const uint32_t rows[8][8] = {{X0, Y0, Z0, X1, Y1, Z1}, {X1, Y0, Z0, X0, Y1, Z1},
                                        {X0, Y1, Z0, X1, Y0, Z1}, {X1, Y1, Z0, X0, Y0, Z1},
                                        {X0, Y0, Z1, X1, Y1, Z0}, {X1, Y0, Z1, X0, Y1, Z0},
                                        {X0, Y1, Z1, X1, Y0, Z0}, {X1, Y1, Z1, X0, Y0, Z0}};
    return rows[backward_axes & 7];
}

FPKI_INLINE void fpki_slab_init(fpki_slab *slab, const fpki_ray_f32 *ray, fpki_t_range range) {
    const f32x4 sign = f32x4_sign(ray->direction);
    const f32x4 inverse = f32x4_div(f32x4_or(f32x4_splat(1), sign),
                                    f32x4_max(f32x4_abs(ray->direction), ray->min_direction));
    const f32x4 rounding = f32x4_mul(f32x4_abs(ray->origin), f32x4_splat(FPKI_SLAB_MARGIN));
    const f32x4 margin = f32x4_or(f32x4_add(rounding, ray->clamp_margin), sign);
    f32x4_store(slab->inverse, inverse);
    f32x4_store(slab->near_offset,
                f32x4_mul(f32x4_sub(f32x4_negate(ray->origin), margin), inverse));
    f32x4_store(slab->far_offset, f32x4_mul(f32x4_sub(margin, ray->origin), inverse));
    slab->t_min = fpki_slab_start(range.min, ray->t_scale);
    slab->t_max = fpki_slab_end(range.max, ray->t_scale);
    slab->rows = fpki_slab_rows(f32x4_signs(sign));
}

/* A slab as a loop keeps it in registers. Entries 0 to 2 are for the near planes, and 3 to 5 for
 * the far ones. */
typedef struct fpki_slab8 {
    f32x8 inverse[6], offset[6];
    f32x8 t_min, t_max;
    const char *rows[6]; /* of the node whose reference is 0 */
} fpki_slab8;

/* Exit distances use far_inverse: 1 / direction for one ray, and the inverse of largest magnitude
 * on each axis for a packet. */
FPKI_INLINE fpki_slab8 fpki_slab_broadcast(const fpki_slab *slab, const float far_inverse[4],
                                           const void *nodes) {
    fpki_slab8 wide;
    for (size_t axis = 0; axis < 3; axis++) {
        wide.inverse[axis] = f32x8_splat(slab->inverse[axis]);
        wide.inverse[axis + 3] = f32x8_splat(far_inverse[axis]);
        wide.offset[axis] = f32x8_splat(slab->near_offset[axis]);
        wide.offset[axis + 3] = f32x8_splat(slab->far_offset[axis]);
        wide.rows[axis] = (const char *)nodes + slab->rows[axis];
        wide.rows[axis + 3] = (const char *)nodes + slab->rows[axis + 3];
    }
    wide.t_min = f32x8_splat(slab->t_min);
    wide.t_max = f32x8_splat(slab->t_max);
    return wide;
}

/* A ray's entry and exit distances for eight AABBs. A lane is hit where near <= far. */
typedef struct fpki_t_intervals {
    f32x8 near, far;
} fpki_t_intervals;

/* Returns the distances to row `i` of the node that is `offset` bytes into the array. */
FPKI_INLINE f32x8 fpki_plane_distances(const fpki_slab8 *slab, size_t i, size_t offset) {
    return f32x8_madd(f32x8_load(slab->rows[i] + offset), slab->inverse[i], slab->offset[i]);
}

/* The entries are finished before the exits are begun. With all six distances live, AVX2 runs out
 * of registers, and the spill delays every step of a descent. */
FPKI_INLINE fpki_t_intervals fpki_slab_test(const fpki_slab8 *slab, size_t ref, size_t half) {
    const size_t offset = ref * FPKI_NODE_REF_UNIT + half * sizeof(fpki_bvh_node);
    const f32x8 near = f32x8_max(
        f32x8_max(fpki_plane_distances(slab, 0, offset), fpki_plane_distances(slab, 1, offset)),
        f32x8_max(fpki_plane_distances(slab, 2, offset), slab->t_min));
    const f32x8 far = f32x8_min(
        f32x8_min(fpki_plane_distances(slab, 3, offset), fpki_plane_distances(slab, 4, offset)),
        f32x8_min(fpki_plane_distances(slab, 5, offset), slab->t_max));
    return (fpki_t_intervals){near, far};
}

#endif
