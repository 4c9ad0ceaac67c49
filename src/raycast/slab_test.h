/* A ray in floats, against the eight boxes of a node. The test only culls: it may pass a box that
 * the ray misses, but never drops one that the exact ray meets (after Ize 2013). */
#ifndef FPK_RAYCAST_SLAB_TEST_H
#define FPK_RAYCAST_SLAB_TEST_H

#include "bvh/aabb.h"
#include "geometry/intersection.h"

/* Sizes between these two keep every product in the test within a float's range. */
#define FPKI_LEAST_ORDINARY 0x1p-40F
#define FPKI_MOST_ORDINARY 0x1p40F

/* A smaller part of an ordinary direction is raised to this, so that no inverse is infinite. That
 * bends the ray by less than FPKI_BEND_MARGIN of the distances involved. */
#define FPKI_LEAST_SLOPE 0x1p-82F
#define FPKI_BEND_MARGIN 0x1p-40F

/* What the culling tests know of a ray. Its t is t_scale times the caller's. */
typedef struct fpki_float_ray {
    f32x4 origin, direction; /* the last lanes are 0 */
    f32x4 longest;           /* the direction's max norm, in every lane */
    f32x4 least, bend;       /* FPKI_LEAST_SLOPE and its margin, likewise */
    float origin_size;       /* its max norm; infinite if floats cannot place the ray at all */
    double t_scale;
} fpki_float_ray;

/* On each axis, t = plane * inverse + offset. */
typedef struct fpki_slab {
    float inverse[4], near_offset[4], far_offset[4];
    float t_min, t_max;
    uint32_t near_rows[3]; /* bytes from a node to the planes that the ray meets first */
} fpki_slab;

/* Trades t for the length of the direction, so that tiny and huge worlds work too. */
FPKI_INLINE void fpki_rescale(fpki_float_ray *ray, fpki_local_ray exact, float tree_reach) {
    const double reach = fpki_max(vec3d_max_norm(exact.origin) + tree_reach, 0x1p-60);
    if (reach < 0x1p126) {
        ray->t_scale = vec3d_max_norm(exact.direction) / (reach * 0x1p-8);
        ray->direction = f64x4_round(f64x4_from(vec3d_scale(exact.direction, 1 / ray->t_scale)));
        ray->bend = f32x4_splat((float)reach * FPKI_BEND_MARGIN);
    } else { /* every box will pass, at a t of 0 */
        ray->t_scale = 0;
        ray->origin = f32x4_splat(0);
        ray->direction = f32x4_set(0x1p120F, 0x1p120F, 0x1p120F, 0);
        ray->bend = f32x4_splat(0x1p122F);
        ray->origin_size = INFINITY;
    }
    ray->longest = f32x4_max3(f32x4_abs(ray->direction));
    ray->least = f32x4_mul(ray->longest, f32x4_splat(FPKI_LEAST_SLOPE / FPKI_LEAST_ORDINARY));
}

/* `origin` and `direction` are the exact ray's, rounded. */
FPKI_INLINE fpki_float_ray fpki_float_ray_make(f32x4 origin, f32x4 direction, fpki_fine_ray exact,
                                               float tree_reach) {
    fpki_float_ray ray = {.origin = origin, .direction = direction, .t_scale = 1};
    const f32x4 origin_size = f32x4_max3(f32x4_abs(origin));
    const f32x4 reach = f32x4_add(origin_size, f32x4_splat(tree_reach));
    ray.longest = f32x4_max3(f32x4_abs(direction));
    ray.least = f32x4_splat(FPKI_LEAST_SLOPE);
    ray.bend = f32x4_mul(reach, f32x4_splat(FPKI_BEND_MARGIN));
    ray.origin_size = f32x4_x(origin_size);
    if (FPKI_RARELY(f32x4_x(f32x4_min(ray.longest, reach)) < FPKI_LEAST_ORDINARY ||
                    f32x4_x(f32x4_max(ray.longest, reach)) > FPKI_MOST_ORDINARY)) {
        fpki_rescale(&ray, fpki_local_ray_from(exact), tree_reach);
    }
    return ray;
}

/* A hit's t is rounded before it is ranked. The boxes' margins leave room for that, but not for
 * the underflow of a t that has been rescaled. */
FPKI_INLINE float fpki_slab_start(float t, double t_scale) {
    return FPKI_RARELY(t_scale != 1) ? (float)fpki_max((t * (1 - 0x1p-21) - FLT_MIN) * t_scale, 0)
                                     : fabsf(t); /* -0 would sort among the misses */
}

FPKI_INLINE float fpki_slab_end(float t, double t_scale) {
    return FPKI_RARELY(t_scale != 1) ? (float)((t * (1 + 0x1p-21) + FLT_MIN) * t_scale + FLT_MIN)
                                     : t;
}

FPKI_INLINE void fpki_slab_set_rows(fpki_slab *slab, uint32_t backward_axes) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        slab->near_rows[axis] = (2 * axis + (backward_axes >> axis & 1)) * (uint32_t)sizeof(f32x8);
    }
}

FPKI_INLINE void fpki_slab_init(fpki_slab *slab, const fpki_float_ray *ray, fpki_range range) {
    const f32x4 sign = f32x4_sign(ray->direction);
    const f32x4 inverse =
        f32x4_div(f32x4_or(f32x4_splat(1), sign), f32x4_max(f32x4_abs(ray->direction), ray->least));
    const f32x4 rounding = f32x4_mul(f32x4_abs(ray->origin), f32x4_splat(FPKI_SLAB_MARGIN));
    const f32x4 margin = f32x4_or(f32x4_add(rounding, ray->bend), sign);
    const f32x4 back = f32x4_negate(ray->origin);
    f32x4_store(slab->inverse, inverse);
    f32x4_store(slab->near_offset, f32x4_mul(f32x4_sub(back, margin), inverse));
    f32x4_store(slab->far_offset, f32x4_mul(f32x4_add(back, margin), inverse));
    slab->t_min = fpki_slab_start(range.min, ray->t_scale);
    slab->t_max = fpki_slab_end(range.max, ray->t_scale);
    fpki_slab_set_rows(slab, f32x4_signs(sign));
}

/* A lane is hit where near <= far. */
typedef struct fpki_spans {
    f32x8 near, far;
} fpki_spans;

FPKI_INLINE f32x8 fpki_plane_distances(const fpki_node *node, uint32_t row, float inverse,
                                       float offset) {
    return f32x8_madd(f32x8_load((const char *)node + row), f32x8_splat(inverse),
                      f32x8_splat(offset));
}

/* One ray leaves by its own inverse. A bundle of rays leaves by that of its slowest. */
FPKI_INLINE fpki_spans fpki_slab_test(const fpki_slab *slab, const float far_inverse[4],
                                      const fpki_node *node, uint32_t ignored_layers) {
    f32x8 near[3];
    f32x8 far[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const uint32_t row = slab->near_rows[axis];
        near[axis] = fpki_plane_distances(node, row, slab->inverse[axis], slab->near_offset[axis]);
        far[axis] = fpki_plane_distances(node, row ^ (uint32_t)sizeof(f32x8), far_inverse[axis],
                                         slab->far_offset[axis]);
    }
    fpki_spans spans = {
        f32x8_max(f32x8_max(near[0], near[1]), f32x8_max(near[2], f32x8_splat(slab->t_min))),
        f32x8_min(f32x8_min(far[0], far[1]), f32x8_min(far[2], f32x8_splat(slab->t_max)))};
    if (FPKI_RARELY(ignored_layers != 0)) {
        spans.far = f32x8_or(spans.far, f32x8_nan_unless(fpki_node_layers(node), ~ignored_layers));
    }
    return spans;
}

#endif
