/* A ray in a shape's own space, and a place where it crosses the shape's surface. */
#ifndef FPK_GEOMETRY_INTERSECTION_H
#define FPK_GEOMETRY_INTERSECTION_H

#include "math/simd_f64.h"
#include "scene/filter.h"

/* Its t is that of the caller's ray, so its direction has any length. */
typedef struct fpki_ray3d {
    vec3d origin, direction;
} fpki_ray3d;

/* The same in two vectors, whose last lanes are 0. */
typedef struct fpki_ray_f64 {
    f64x4 origin, direction;
} fpki_ray_f64;

typedef struct fpki_intersection {
    vec3d normal; /* out of the front face, of any length but 0 */
    double t_f64; /* places the point; ranges and ranks go by the rounded t */
    f32x4 tuv;    /* none is negative */
    uint32_t primitive;
    bool front;
} fpki_intersection;

FPKI_INLINE float fpki_intersection_t(const fpki_intersection *intersection) {
    return f32x4_x(intersection->tuv);
}

FPKI_INLINE fpki_ray_f64 fpki_ray_f64_from(const fpk_ray *ray) {
    return (fpki_ray_f64){f64x4_widen(f32x4_xyz(f32x4_load(&ray->origin))),
                          f64x4_widen(f32x4_xyz(f32x4_load(&ray->direction)))};
}

FPKI_INLINE fpki_ray3d fpki_ray3d_from(fpki_ray_f64 ray) {
    return (fpki_ray3d){f64x4_xyz(ray.origin), f64x4_xyz(ray.direction)};
}

#endif
