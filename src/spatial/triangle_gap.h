/* A lower bound, in double, on the distance between two triangles: the gap along one's normal,
 * and across its edges. It costs a small part of GJK, and is tight where surfaces run side by side.
 */
#ifndef FPK_SPATIAL_TRIANGLE_GAP_H
#define FPK_SPATIAL_TRIANGLE_GAP_H

#include "math/vec3d.h"

#include <float.h>

typedef struct fpki_triangle_planes {
    vec3d corners[3];
    /* These are of unit length, or zero for a sliver, which then bounds nothing. */
    vec3d normal;
    vec3d outwards[3]; /* in its plane, across each edge */
    /* How far rounding lets it reach along them, from its first corner. */
    double thickness, reaches[3];
} fpki_triangle_planes;

/* Sets the rest from the corners. */
FPKI_INLINE void fpki_triangle_planes_finish(fpki_triangle_planes *triangle) {
    const vec3d *corners = triangle->corners;
    const vec3d ab = vec3d_sub(corners[1], corners[0]);
    const vec3d ac = vec3d_sub(corners[2], corners[0]);
    const vec3d edges[3] = {ab, vec3d_sub(corners[2], corners[1]), vec3d_scale(ac, -1)};
    const vec3d normal = vec3d_cross(ab, ac);
    const double size = vec3d_dot(ab, ab) + vec3d_dot(ac, ac);
    const double square = vec3d_dot(normal, normal);
    const bool is_sliver = !(square > 0x1p-40 * size * size + DBL_MIN);
    triangle->normal = vec3d_scale(normal, is_sliver ? 0 : 1 / sqrt(square));
    triangle->thickness =
        fpki_max(fabs(vec3d_dot(triangle->normal, ab)), fabs(vec3d_dot(triangle->normal, ac)));
    for (size_t i = 0; i < 3; i++) {
        const vec3d across = vec3d_cross(edges[i], triangle->normal);
        const vec3d out = vec3d_scale(across, is_sliver ? 0 : 1 / vec3d_length(across));
        triangle->outwards[i] = out;
        triangle->reaches[i] = fpki_max(fpki_max(vec3d_dot(out, ab), vec3d_dot(out, ac)), 0);
    }
}

/* Triangles that only meet at a corner or an edge, as seen along the normal, have no gap across any
 * edge. A normal that leans over the edge still discounts the far corners, whose heights differ by
 * their rounding. This lean shortens the gap by 2^-27 of itself, which a float hardly shows. */
#define FPKI_NORMAL_LEAN 0x1p-13

FPKI_INLINE double fpki_triangle_gap(const fpki_triangle_planes *triangle, const vec3d other[3]) {
    vec3d offsets[3];
    double heights[3];
    for (size_t i = 0; i < 3; i++) {
        offsets[i] = vec3d_sub(other[i], triangle->corners[0]);
        heights[i] = vec3d_dot(triangle->normal, offsets[i]);
    }
    const double side = copysign(1, heights[0]);
    double height = INFINITY;
    for (size_t i = 0; i < 3; i++) {
        heights[i] = side * heights[i] - triangle->thickness;
        height = fpki_min(heights[i], height);
    }
    double aside = 0;
    double leaning = 0;
    for (size_t edge = 0; edge < 3; edge++) {
        double least_aside = INFINITY;
        double least_leaning = INFINITY;
        for (size_t i = 0; i < 3; i++) {
            const double past =
                vec3d_dot(triangle->outwards[edge], offsets[i]) - triangle->reaches[edge];
            least_aside = fpki_min(past, least_aside);
            least_leaning = fpki_min(heights[i] + FPKI_NORMAL_LEAN * past, least_leaning);
        }
        aside = fpki_max(least_aside, aside);
        leaning = fpki_max(least_leaning, leaning);
    }
    height = fpki_max(height, 0);
    return fpki_max(sqrt(height * height + aside * aside),
                    leaning * (1 - FPKI_NORMAL_LEAN * FPKI_NORMAL_LEAN / 2));
}

#endif
