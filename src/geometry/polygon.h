/* Convex polygons in space, which may degenerate to a segment or a point, and their clipping. */
#ifndef FPK_GEOMETRY_POLYGON_H
#define FPK_GEOMETRY_POLYGON_H

#include "geometry/primitive.h"
#include "math/interval.h"
#include "math/plane.h"

/* Each plane that clips a quad may add a corner: the section planes, and up to 12 others. */
enum { FPKI_MAX_CORNERS = 4 + FPK_MAX_CLIP_PLANES + 12 };

typedef struct fpki_polygon {
    uint32_t count;
    vec3d corners[FPKI_MAX_CORNERS];
} fpki_polygon;

FPKI_INLINE void fpki_polygon_set(fpki_polygon *polygon, const fpki_primitive *primitive) {
    polygon->count = primitive->count;
    for (uint32_t i = 0; i < primitive->count; i++) {
        polygon->corners[i] = primitive->corners[i];
    }
}

/* Bounds the gap between a flat polygon and the sphere or cylinder that it approximates. Each point
 * of the polygon reaches the surface by moving straight away from the centre, by at most `relative`
 * times the radius. Unlike a length, this bound stays tight under a non-uniform scale. */
typedef struct fpki_tessellation_error {
    vec3d center; /* of the sphere, or a point on the cylinder's axis */
    vec3d axis;   /* the cylinder's, of unit length; zero for a sphere */
    double relative;
} fpki_tessellation_error;

/* Returns the largest signed change in the plane's value as a point moves out to the surface. */
double fpki_tessellation_error_along(const fpki_tessellation_error *error, vec3d point,
                                     plane3d plane);

/* Returns the farthest place that a point can move out to. */
vec3d fpki_tessellation_outer_point(const fpki_tessellation_error *error, vec3d point);

/* Clips the polygon to every half-space, and returns false if nothing is left. With an `error`,
 * which may be NULL, it keeps every point whose counterpart on the surface may be inside. */
bool fpki_polygon_clip(fpki_polygon *polygon, const plane3d *planes, size_t count,
                       const fpki_tessellation_error *error);

/* Returns the range of the plane's value over the polygon, widened by `error` if that is not NULL.
 */
fpki_interval fpki_polygon_plane_range(const fpki_polygon *polygon, plane3d plane,
                                       const fpki_tessellation_error *error);

#endif
