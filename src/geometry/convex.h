/* Rays against boxes, spheres and capsules, in double. Each fpki_intersect function writes the
 * intersections that are not behind the origin, entry before exit, and returns their number. */
#ifndef FPK_GEOMETRY_CONVEX_H
#define FPK_GEOMETRY_CONVEX_H

#include "geometry/chord.h"

/* These two return the part of the ray's endless line that is in the solid. */
fpki_chord fpki_box_chord(const fpki_ray3d *ray, const fpk_box *box);
fpki_chord fpki_capsule_chord(const fpki_ray3d *ray, const fpk_capsule *capsule);

uint32_t fpki_intersect_box(const fpki_ray3d *ray, const fpk_box *box,
                            fpki_intersection intersections[2]);
uint32_t fpki_intersect_sphere(const fpki_ray3d *ray, const fpk_sphere *sphere,
                               fpki_intersection intersections[2]);
uint32_t fpki_intersect_capsule(const fpki_ray3d *ray, const fpk_capsule *capsule,
                                fpki_intersection intersections[2]);

/* A box that is a line or a point is never hit, like a triangle with no area. */
FPKI_INLINE bool fpki_box_has_area(const fpk_box *box) {
    return (box->min.x < box->max.x) + (box->min.y < box->max.y) + (box->min.z < box->max.z) >= 2;
}

/* A valid shape is finite, with min <= max or radius >= 0. */
bool fpki_box_is_valid(const fpk_box *box);
bool fpki_sphere_is_valid(fpk_vec3 center, float radius);

#endif
