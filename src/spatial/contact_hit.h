/* Fills in an fpk_hit for a point that a spatial query found on an object. */
#ifndef FPK_SPATIAL_CONTACT_HIT_H
#define FPK_SPATIAL_CONTACT_HIT_H

#include "scene/instance.h"

/* All of it is in world space. */
typedef struct fpki_found_point {
    vec3d position;
    vec3d outwards; /* towards what was asked about, of any length; zero if that touches it */
    float t;
} fpki_found_point;

/* Returns a local triangle's front normal in world space, of any length. A mirroring transform
 * keeps fronts in front. */
vec3d fpki_world_front_normal(const fpk_mesh *mesh, const fpki_affine_f64 *transform,
                              const fpki_primitive *triangle);

/* For a local primitive of a mesh, with no object. A triangle's normal is its front's, and
 * front_face says whether `outwards` is on that side. That of a line or a point is `outwards`. */
void fpki_hit_on_primitive(const fpk_mesh *mesh, const fpki_affine_f64 *transform,
                           const fpki_primitive *primitive, const fpki_found_point *point,
                           fpk_hit *hit);

/* For any object. `primitive` is read only for a mesh. A solid's normal is `outwards`, or without
 * that the normal of its nearest surface. */
void fpki_hit_on_instance(const fpki_instance *instance, const fpki_primitive *primitive,
                          const fpki_found_point *point, fpk_hit *hit);

#endif
