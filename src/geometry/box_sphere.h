/* A shape's local bounds: an AABB and a sphere with the same centre. After a transform, the AABB
 * gives the tighter world bounds for an upright object, and the sphere for a rotated one. */
#ifndef FPK_GEOMETRY_BOX_SPHERE_H
#define FPK_GEOMETRY_BOX_SPHERE_H

#include "math/vec3d.h"

/* Rounding may leave each field short by one ulp of max_abs_coord. */
typedef struct fpki_box_sphere {
    fpk_vec3 center;
    float radius;
    fpk_vec3 half_extents;
    float max_abs_coord; /* over all points of the shape */
} fpki_box_sphere;

/* Bounds the points within `radius` of the box that has a and b as opposite corners. */
FPKI_INLINE fpki_box_sphere fpki_box_sphere_around(fpk_vec3 a, fpk_vec3 b, float radius) {
    const vec3d center = vec3d_scale(vec3d_add(vec3d_from(a), vec3d_from(b)), 0.5);
    const vec3d box_half = vec3d_abs(vec3d_sub(vec3d_from(a), center));
    const vec3d half = vec3d_add(box_half, (vec3d){radius, radius, radius});
    return (fpki_box_sphere){vec3d_round(center), (float)(vec3d_length(box_half) + radius),
                             vec3d_round(half),
                             (float)vec3d_max_norm(vec3d_add(vec3d_abs(center), half))};
}

FPKI_INLINE fpki_box_sphere fpki_box_sphere_of_box(fpk_box box) {
    return fpki_box_sphere_around(box.min, box.max, 0);
}

/* Returns the radius with a margin for its own rounding and the centre's. */
FPKI_INLINE double fpki_box_sphere_padded_radius(const fpki_box_sphere *bounds) {
    return bounds->radius + 0x1p-20 * ((double)bounds->radius + bounds->max_abs_coord);
}

#endif
