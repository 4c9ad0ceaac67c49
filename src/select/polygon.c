/* Clipping, after Sutherland and Hodgman (1974). */
#include "select/polygon.h"

#include <string.h>

/* It starts from the end that is nearer the plane, since the other may be very far away. */
static vec3d crossing_point(vec3d a, double a_height, vec3d b, double b_height) {
    if (fabs(a_height) > fabs(b_height)) {
        return vec3d_along(b, vec3d_sub(a, b), b_height / (b_height - a_height));
    }
    return vec3d_along(a, vec3d_sub(b, a), a_height / (a_height - b_height));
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

bool fpki_polygon_clip(fpki_polygon *polygon, const plane3d *planes, size_t count, double slack) {
    for (size_t i = 0; i < count && polygon->count > 0; i++) {
        const double lift = slack != 0 ? slack * vec3d_length(planes[i].normal) : 0;
        double heights[FPKI_MAX_CORNERS];
        uint32_t below = 0;
        for (uint32_t corner = 0; corner < polygon->count; corner++) {
            heights[corner] = plane3d_height(planes[i], polygon->corners[corner]) + lift;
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

fpki_span fpki_polygon_heights(const fpki_polygon *polygon, plane3d plane, double slack) {
    fpki_span span = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < polygon->count; i++) {
        const double height = plane3d_height(plane, polygon->corners[i]);
        span = (fpki_span){fpki_min(span.low, height), fpki_max(span.high, height)};
    }
    const double lift = slack != 0 ? slack * vec3d_length(plane.normal) : 0;
    return (fpki_span){span.low - lift, span.high + lift};
}
