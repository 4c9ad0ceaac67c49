/* Clipping, after Sutherland and Hodgman (1974). */
#include "geometry/polygon.h"

#include <string.h>

/* It starts from the end that is nearer the plane, since the other may be very far away. */
static vec3d crossing_point(vec3d a, double a_height, vec3d b, double b_height) {
    if (fabs(a_height) > fabs(b_height)) {
        return vec3d_add_scaled(b, vec3d_sub(a, b), b_height / (b_height - a_height));
    }
    return vec3d_add_scaled(a, vec3d_sub(b, a), a_height / (a_height - b_height));
}

static void cut(fpki_polygon *polygon, const double *heights) {
    const uint32_t count = polygon->count;
    vec3d corners[FPKI_MAX_CORNERS];
    memcpy(corners, polygon->corners, count * sizeof corners[0]);
    uint32_t kept = 0;
    /* Rounding can dent a sliver, which then gains more than one corner: those may be dropped. */
    for (uint32_t i = 0; i < count && kept + 2 <= FPKI_MAX_CORNERS; i++) {
        const uint32_t next = fpki_next_corner(i, count);
        if (heights[i] >= 0) {
            polygon->corners[kept++] = corners[i];
        }
        const bool crosses =
            fpki_min(heights[i], heights[next]) < 0 && fpki_max(heights[i], heights[next]) > 0;
        if (crosses && i < fpki_edge_count(count)) {
            polygon->corners[kept++] =
                crossing_point(corners[i], heights[i], corners[next], heights[next]);
        }
    }
    polygon->count = kept;
}

/* Of the place that a point swells away from. */
static double core_height(const fpki_tessellation_error *tessellation_error, vec3d point,
                          plane3d plane) {
    const double along =
        vec3d_dot(vec3d_sub(point, tessellation_error->core), tessellation_error->axis);
    return plane3d_eval(
        plane, vec3d_add_scaled(tessellation_error->core, tessellation_error->axis, along));
}

double fpki_tessellation_error_along(const fpki_tessellation_error *tessellation_error, vec3d point,
                                     plane3d plane) {
    return tessellation_error->share / (1 - tessellation_error->share) *
           (plane3d_eval(plane, point) - core_height(tessellation_error, point, plane));
}

bool fpki_polygon_clip(fpki_polygon *polygon, const plane3d *planes, size_t count,
                       const fpki_tessellation_error *tessellation_error) {
    for (size_t i = 0; i < count && polygon->count > 0; i++) {
        double heights[FPKI_MAX_CORNERS];
        uint32_t below = 0;
        for (uint32_t corner = 0; corner < polygon->count; corner++) {
            const vec3d point = polygon->corners[corner];
            heights[corner] = plane3d_eval(planes[i], point);
            /* A point swells into the half-space only away from a core that is outside it. */
            if (tessellation_error != NULL) {
                heights[corner] += tessellation_error->share *
                                   fpki_max(-core_height(tessellation_error, point, planes[i]), 0);
            }
            below += heights[corner] < 0;
        }
        if (below == polygon->count) {
            polygon->count = 0;
        } else if (below > 0) {
            cut(polygon, heights);
        }
    }
    return polygon->count > 0;
}

fpki_interval fpki_polygon_plane_range(const fpki_polygon *polygon, plane3d plane,
                                       const fpki_tessellation_error *tessellation_error) {
    fpki_interval span = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < polygon->count; i++) {
        const double height = plane3d_eval(plane, polygon->corners[i]);
        const double growth =
            tessellation_error != NULL
                ? fpki_tessellation_error_along(tessellation_error, polygon->corners[i], plane)
                : 0;
        span = (fpki_interval){fpki_min(span.low, height + fpki_min(growth, 0)),
                               fpki_max(span.high, height + fpki_max(growth, 0))};
    }
    return span;
}
