/* Any convex part of an object or a probe, in world space, as GJK sees it: a core that has a
 * support function, and a radius around that core. */
#ifndef FPK_GEOMETRY_CONVEX_SET_H
#define FPK_GEOMETRY_CONVEX_SET_H

#include "geometry/polygon.h"
#include "geometry/solid.h"
#include "math/affine.h"

typedef struct fpki_convex_set {
    vec3d inner_point; /* any point of the core */
    double radius;
    /* The core is the polygon if that has corners, and else the solid under the transform. */
    fpki_solid solid;
    fpki_affine_f64 transform;
    fpki_polygon polygon;
} fpki_convex_set;

FPKI_INLINE void fpki_convex_set_of_point(fpki_convex_set *set, vec3d point) {
    set->inner_point = set->polygon.corners[0] = point;
    set->radius = 0;
    set->polygon.count = 1;
}

/* These two take local planes, and return false if those leave nothing. The set goes on pointing to
 * a solid's planes. */
bool fpki_convex_set_of_primitive(fpki_convex_set *set, const fpki_primitive *primitive,
                                  const plane3d *planes, uint32_t plane_count,
                                  const fpki_affine_f64 *transform);
bool fpki_convex_set_of_solid(fpki_convex_set *set, const fpki_solid *solid,
                              const fpki_affine_f64 *transform);

/* Returns a point of the core that is farthest along a direction of any length. */
FPKI_INLINE vec3d fpki_core_support(const fpki_convex_set *set, vec3d direction) {
    if (set->polygon.count == 0) {
        const vec3d local = fpki_plane_to_local(&set->transform, (plane3d){direction, 0}).normal;
        vec3d point;
        /* Rounding may lose a solid that its planes barely touch. */
        return fpki_solid_support(&set->solid, local, &point)
                   ? fpki_point_to_world(&set->transform, point)
                   : set->inner_point;
    }
    const vec3d *corners = set->polygon.corners;
    uint32_t best = 0;
    double reach = vec3d_dot(corners[0], direction);
    for (uint32_t i = 1; i < set->polygon.count; i++) {
        const double next = vec3d_dot(corners[i], direction);
        best = next > reach ? i : best;
        reach = fpki_max(next, reach);
    }
    return corners[best];
}

/* Returns the range of axis . p over the whole set. */
fpki_interval fpki_convex_set_project(const fpki_convex_set *set, vec3d axis);

#endif
