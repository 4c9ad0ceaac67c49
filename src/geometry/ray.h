/* The caller's ray, its range of t, and its forms in double. */
#ifndef FPK_GEOMETRY_RAY_H
#define FPK_GEOMETRY_RAY_H

#include "math/affine_inverse.h"

FPKI_INLINE bool fpki_ray_is_valid(const fpk_ray *ray) {
    const f32x4 origin_t_min = f32x4_abs(f32x4_load(ray));
    const f32x4 direction_t_max =
        f32x4_abs(f32x4_load((const char *)ray + offsetof(fpk_ray, direction)));
    const f32x4 limits = f32x4_set(FLT_MAX, FLT_MAX, FLT_MAX, INFINITY);
    const uint32_t within = f32x4_le(origin_t_min, limits) & f32x4_le(direction_t_max, limits);
    return within == 0xF && (f32x4_le(direction_t_max, f32x4_splat(0)) & 7) != 7 && ray->t_min >= 0;
}

/* The values of t at which a hit counts, ends included. The range is empty if min > max. */
typedef struct fpki_t_range {
    float min, max;
} fpki_t_range;

/* The range ends at FLT_MAX, since a hit whose t overflows a float is a miss. */
FPKI_INLINE fpki_t_range fpki_ray_range(const fpk_ray *ray) {
    return (fpki_t_range){ray->t_min, ray->t_max < FLT_MAX ? ray->t_max : FLT_MAX};
}

FPKI_INLINE bool fpki_range_contains(fpki_t_range range, float t) {
    return t >= range.min && t <= range.max;
}

/* Where a ray's endless line enters or leaves a volume of planes. */
typedef struct fpki_span_end {
    double t;       /* infinite if no plane ends the span there */
    uint32_t plane; /* the first of those that do */
} fpki_span_end;

typedef struct fpki_line_span {
    fpki_span_end in, out;
} fpki_line_span;

/* Returns the part of the ray's line that every plane keeps, once it is widened by `slack`. */
fpki_line_span fpki_clip_line(const fpk_ray *ray, const fpk_plane *planes, size_t plane_count,
                              vec3d slack);

/* Returns the part of a range that is in the span, whose ends are rounded as a hit's t is. */
FPKI_INLINE fpki_t_range fpki_range_in_span(fpki_t_range range, const fpki_line_span *span) {
    return (fpki_t_range){(float)fpki_max(span->in.t, range.min),
                          (float)fpki_min(fpki_max(span->out.t, -1), range.max)};
}

/* A ray in scalar doubles. In local space its direction is not normalised, so that its t stays
 * that of the caller's ray. */
typedef struct fpki_ray3d {
    vec3d origin, direction;
} fpki_ray3d;

/* The same ray in SIMD vectors, whose last lanes are 0. */
typedef struct fpki_ray_f64 {
    f64x4 origin, direction;
} fpki_ray_f64;

/* These two set the last lane to 0. */
FPKI_INLINE f32x4 fpki_ray_origin(const fpk_ray *ray) {
    return f32x4_xyz(f32x4_load(&ray->origin));
}

FPKI_INLINE f32x4 fpki_ray_direction(const fpk_ray *ray) {
    return f32x4_xyz(f32x4_load(&ray->direction));
}

FPKI_INLINE fpki_ray_f64 fpki_ray_f64_from(const fpk_ray *ray) {
    return (fpki_ray_f64){f64x4_widen(fpki_ray_origin(ray)), f64x4_widen(fpki_ray_direction(ray))};
}

FPKI_INLINE fpki_ray3d fpki_ray3d_from(fpki_ray_f64 ray) {
    return (fpki_ray3d){f64x4_xyz(ray.origin), f64x4_xyz(ray.direction)};
}

FPKI_INLINE fpki_ray_f64 fpki_ray_to_local(const fpki_inverse *inverse, fpki_ray_f64 ray) {
    const f64x4 offset = f64x4_sub(ray.origin, f64x4_load(inverse->translation));
    return (fpki_ray_f64){fpki_vector_to_local(inverse, offset),
                          fpki_vector_to_local(inverse, ray.direction)};
}

#endif
