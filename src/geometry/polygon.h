/* Convex polygons in space, which may be as thin as a segment or a point. */
#ifndef FPK_GEOMETRY_POLYGON_H
#define FPK_GEOMETRY_POLYGON_H

#include "camera/frame.h"

/* What a shape is made of, in its own space: a point, a line, a triangle or a quad. */
typedef struct fpki_primitive {
    vec3d corners[4];
    uint32_t count;
    uint32_t primitive;
} fpki_primitive;

/* Each plane that cuts a piece may add a corner. */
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

/* Says that a polygon stands for a curved surface: each of its points moves straight away from a
 * core, by at most `share` of the distance at which it ends up. Unlike a length, that bound is as
 * tight under a transform that draws the surface out to a needle. */
typedef struct fpki_tessellation_error {
    vec3d core;
    vec3d axis; /* of unit length if the core is a line; zero if it is a point */
    double share;
} fpki_tessellation_error;

/* The most that swelling adds to a point's height, with its sign. */
double fpki_tessellation_error_along(const fpki_tessellation_error *tessellation_error, vec3d point,
                                     plane3d plane);

/* Keeps the part that may be in every half-space. False if nothing is left. `swell` may be NULL. */
bool fpki_polygon_clip(fpki_polygon *polygon, const plane3d *planes, size_t count,
                       const fpki_tessellation_error *tessellation_error);

/* The least and the greatest of some values. */
typedef struct fpki_interval {
    double low, high;
} fpki_interval;

/* The heights that a polygon may reach. `swell` may be NULL. */
fpki_interval fpki_polygon_plane_range(const fpki_polygon *polygon, plane3d plane,
                                       const fpki_tessellation_error *tessellation_error);

FPKI_INLINE bool vec3d_equal(vec3d a, vec3d b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* A segment has one edge, and so has a point. */
FPKI_INLINE uint32_t fpki_edge_count(uint32_t corners) {
    return corners == 2 ? 1 : corners;
}

FPKI_INLINE uint32_t fpki_next_corner(uint32_t corner, uint32_t corners) {
    return corner + 1 == corners ? 0 : corner + 1;
}

/* Out of the front of a triangle or a quad; zero if it has no area. */
FPKI_INLINE vec3d fpki_primitive_normal(const fpki_primitive *primitive) {
    return vec3d_cross(vec3d_sub(primitive->corners[1], primitive->corners[0]),
                       vec3d_sub(primitive->corners[2], primitive->corners[0]));
}

#endif
