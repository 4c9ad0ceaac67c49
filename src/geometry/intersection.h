/* A ray in a shape's own space, and a place where it crosses the shape's surface. */
#ifndef FPK_GEOMETRY_INTERSECTION_H
#define FPK_GEOMETRY_INTERSECTION_H

#include "math/simd_f64.h"
#include "scene/filter.h"

/* Its t is that of the caller's ray, so its direction has any length. */
typedef struct fpki_local_ray {
    vec3d origin, direction;
} fpki_local_ray;

/* The same in two vectors, whose last lanes are 0. */
typedef struct fpki_fine_ray {
    f64x4 origin, direction;
} fpki_fine_ray;

typedef struct fpki_crossing {
    vec3d normal;  /* out of the front face, of any length but 0 */
    double fine_t; /* places the point; ranges and ranks go by the rounded t */
    f32x4 tuv;     /* none is negative */
    uint32_t primitive;
    bool front;
} fpki_crossing;

FPKI_INLINE float fpki_crossing_t(const fpki_crossing *crossing) {
    return f32x4_x(crossing->tuv);
}

FPKI_INLINE fpki_fine_ray fpki_fine_ray_from(const fpk_ray *ray) {
    return (fpki_fine_ray){f64x4_widen(f32x4_xyz(f32x4_load(&ray->origin))),
                           f64x4_widen(f32x4_xyz(f32x4_load(&ray->direction)))};
}

FPKI_INLINE fpki_local_ray fpki_local_ray_from(fpki_fine_ray ray) {
    return (fpki_local_ray){f64x4_xyz(ray.origin), f64x4_xyz(ray.direction)};
}

#endif
