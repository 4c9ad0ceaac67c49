/* A ray in a shape's own space, and a place where it crosses the shape's surface. */
#ifndef FPK_SHAPES_CROSSING_H
#define FPK_SHAPES_CROSSING_H

#include "base/query.h"

/* Its t is that of the caller's ray, so its direction has any length. */
typedef struct fpki_local_ray {
    vec3d origin, direction;
} fpki_local_ray;

typedef struct fpki_crossing {
    vec3d normal;  /* out of the front face, of any length but 0 */
    double fine_t; /* places the point; ranges and ranks go by t */
    float t;       /* never negative */
    float u, v;
    uint32_t primitive;
    bool front;
} fpki_crossing;

FPKI_INLINE fpki_local_ray fpki_local_ray_from(const fpk_ray *ray) {
    return (fpki_local_ray){vec3d_from(ray->origin), vec3d_from(ray->direction)};
}

#endif
