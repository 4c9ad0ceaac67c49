/* A point at which a ray meets a surface. */
#ifndef FPK_GEOMETRY_INTERSECTION_H
#define FPK_GEOMETRY_INTERSECTION_H

#include "geometry/ray.h"

typedef struct fpki_intersection {
    vec3d normal; /* out of the front face, of any length but 0 */
    double t_f64; /* gives the position; ranges and ranking use the rounded t in `tuv` */
    f32x4 tuv;    /* t and the barycentrics u and v; none is negative */
    uint32_t primitive;
    bool front;
    bool on_cap;
} fpki_intersection;

FPKI_INLINE float fpki_intersection_t(const fpki_intersection *intersection) {
    return f32x4_x(intersection->tuv);
}

#endif
