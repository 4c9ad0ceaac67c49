/* The slab test of a ray against a node's eight AABBs, in floats. It is conservative: it may pass
 * an AABB that the ray misses, but never culls one that the exact ray hits (after Ize 2013). */
#ifndef FPK_RAYCAST_SLAB_TEST_H
#define FPK_RAYCAST_SLAB_TEST_H

#include "bvh/aabb.h"
#include "geometry/ray.h"

/* Directions and coordinates between these magnitudes keep every product in a float's range. Other
 * rays are rescaled. */
#define FPKI_MIN_UNSCALED 0x1p-40F
#define FPKI_MAX_UNSCALED 0x1p40F

/* A smaller component of an unscaled direction is clamped to this, so that no inverse is infinite.
 * That moves the ray by less than FPKI_CLAMP_MARGIN times the distances involved. */
#define FPKI_MIN_DIRECTION 0x1p-82F
#define FPKI_CLAMP_MARGIN 0x1p-40F

/* A ray in floats, for the culling tests. Its t is t_scale times the caller's. */
typedef struct fpki_ray_f32 {
    f32x4 origin, direction; /* the last lanes are 0 */
    f32x4 direction_norm;    /* the direction's max norm, in every lane */
    f32x4 min_direction;     /* the clamp on the direction, in every lane */
    f32x4 clamp_margin;      /* how far the clamp may move the ray, in every lane */
    float origin_norm;       /* the origin's max norm; infinite if the origin overflows a float */
    double t_scale;
} fpki_ray_f32;

/* On each axis, t = plane * inverse + offset. */
typedef struct fpki_slab {
    float inverse[4], near_offset[4], far_offset[4];
    float t_min, t_max;
    uint32_t near_rows[3]; /* the byte offsets in a node of the planes that the ray enters by */
} fpki_slab;

/* Rescales the direction to the size of the scene, and t by the inverse, so that tiny and huge
 * worlds stay in a float's range. */
FPKI_INLINE void fpki_rescale(fpki_ray_f32 *ray, fpki_ray3d exact, float bvh_max_abs_coord) {
    const double max_abs_coord =
        fpki_max(vec3d_max_norm(exact.origin) + bvh_max_abs_coord, 0x1p-60);
    if (max_abs_coord < 0x1p126) {
        ray->t_scale = vec3d_max_norm(exact.direction) / (max_abs_coord * 0x1p-8);
        ray->direction = f64x4_round(f64x4_from(vec3d_scale(exact.direction, 1 / ray->t_scale)));
        ray->clamp_margin = f32x4_splat((float)max_abs_coord * FPKI_CLAMP_MARGIN);
    } else { /* every AABB will pass, at a t of 0 */
        ray->t_scale = 0;
        ray->origin = f32x4_splat(0);
        ray->direction = f32x4_set(0x1p120F, 0x1p120F, 0x1p120F, 0);
        ray->clamp_margin = f32x4_splat(0x1p122F);
        ray->origin_norm = INFINITY;
    }
    ray->direction_norm = f32x4_max3(f32x4_abs(ray->direction));
    ray->min_direction =
        f32x4_mul(ray->direction_norm, f32x4_splat(FPKI_MIN_DIRECTION / FPKI_MIN_UNSCALED));
}

/* `origin` and `direction` are those of `exact`, rounded to floats. */
FPKI_INLINE fpki_ray_f32 fpki_ray_f32_make(f32x4 origin, f32x4 direction, fpki_ray_f64 exact,
                                           float bvh_max_abs_coord) {
    fpki_ray_f32 ray = {.origin = origin, .direction = direction, .t_scale = 1};
    const f32x4 origin_norm = f32x4_max3(f32x4_abs(origin));
    const f32x4 max_abs_coord = f32x4_add(origin_norm, f32x4_splat(bvh_max_abs_coord));
    ray.direction_norm = f32x4_max3(f32x4_abs(direction));
    ray.min_direction = f32x4_splat(FPKI_MIN_DIRECTION);
    ray.clamp_margin = f32x4_mul(max_abs_coord, f32x4_splat(FPKI_CLAMP_MARGIN));
    ray.origin_norm = f32x4_x(origin_norm);
    if (FPKI_UNLIKELY(f32x4_x(f32x4_min(ray.direction_norm, max_abs_coord)) < FPKI_MIN_UNSCALED ||
                      f32x4_x(f32x4_max(ray.direction_norm, max_abs_coord)) > FPKI_MAX_UNSCALED)) {
        fpki_rescale(&ray, fpki_ray3d_from(exact), bvh_max_abs_coord);
    }
    return ray;
}

/* fpki_slab_start and fpki_slab_end convert the ends of a range to the slab test's t. A hit's t is
 * rounded before it is ranked; the AABBs' padding covers that, but not the underflow of a rescaled
 * t. */
FPKI_INLINE float fpki_slab_start(float t, double t_scale) {
    return FPKI_UNLIKELY(t_scale != 1) ? (float)fpki_max((t * (1 - 0x1p-21) - FLT_MIN) * t_scale, 0)
                                       : fabsf(t); /* -0 would sort among the misses */
}

FPKI_INLINE float fpki_slab_end(float t, double t_scale) {
    return FPKI_UNLIKELY(t_scale != 1) ? (float)((t * (1 + 0x1p-21) + FLT_MIN) * t_scale + FLT_MIN)
                                       : t;
}

FPKI_INLINE void fpki_slab_set_rows(fpki_slab *slab, uint32_t backward_axes) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        slab->near_rows[axis] = (2 * axis + (backward_axes >> axis & 1)) * (uint32_t)sizeof(f32x8);
    }
}

FPKI_INLINE void fpki_slab_init(fpki_slab *slab, const fpki_ray_f32 *ray, fpki_t_range range) {
    const f32x4 sign = f32x4_sign(ray->direction);
    const f32x4 inverse = f32x4_div(f32x4_or(f32x4_splat(1), sign),
                                    f32x4_max(f32x4_abs(ray->direction), ray->min_direction));
    const f32x4 rounding = f32x4_mul(f32x4_abs(ray->origin), f32x4_splat(FPKI_SLAB_MARGIN));
    const f32x4 margin = f32x4_or(f32x4_add(rounding, ray->clamp_margin), sign);
    const f32x4 negated_origin = f32x4_negate(ray->origin);
    f32x4_store(slab->inverse, inverse);
    f32x4_store(slab->near_offset, f32x4_mul(f32x4_sub(negated_origin, margin), inverse));
    f32x4_store(slab->far_offset, f32x4_mul(f32x4_add(negated_origin, margin), inverse));
    slab->t_min = fpki_slab_start(range.min, ray->t_scale);
    slab->t_max = fpki_slab_end(range.max, ray->t_scale);
    fpki_slab_set_rows(slab, f32x4_signs(sign));
}

/* A ray's entry and exit distances for eight AABBs. A lane is hit where near <= far. */
typedef struct fpki_t_intervals {
    f32x8 near, far;
} fpki_t_intervals;

FPKI_INLINE f32x8 fpki_plane_distances(const fpki_bvh_node *node, uint32_t row, float inverse,
                                       float offset) {
    return f32x8_madd(f32x8_load((const char *)node + row), f32x8_splat(inverse),
                      f32x8_splat(offset));
}

/* Exit distances use far_inverse: 1 / direction for one ray, and the inverse of largest magnitude
 * on each axis for a packet. */
FPKI_INLINE fpki_t_intervals fpki_slab_test(const fpki_slab *slab, const float far_inverse[4],
                                            const fpki_bvh_node *node, uint32_t ignore_layers) {
    f32x8 near[3];
    f32x8 far[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const uint32_t row = slab->near_rows[axis];
        near[axis] = fpki_plane_distances(node, row, slab->inverse[axis], slab->near_offset[axis]);
        far[axis] = fpki_plane_distances(node, row ^ (uint32_t)sizeof(f32x8), far_inverse[axis],
                                         slab->far_offset[axis]);
    }
    fpki_t_intervals intervals = {
        f32x8_max(f32x8_max(near[0], near[1]), f32x8_max(near[2], f32x8_splat(slab->t_min))),
        f32x8_min(f32x8_min(far[0], far[1]), f32x8_min(far[2], f32x8_splat(slab->t_max)))};
    if (FPKI_UNLIKELY(ignore_layers != 0)) {
        intervals.far =
            f32x8_or(intervals.far, f32x8_nan_unless(fpki_node_layers(node), ~ignore_layers));
    }
    return intervals;
}

#endif
