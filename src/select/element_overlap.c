#include "select/element_overlap.h"

#include "geometry/polygon.h"

bool fpki_element_point_is_in_region(const fpki_element_query *query, vec3d point) {
    if (!fpki_clip_planes_keep(&query->frustum, point)) {
        return false;
    }
    const vec2d pixel = fpki_project_point(&query->screen, point);
    if (query->reach > 0) {
        return fpki_region_reaches(query->region, pixel, pixel, query->reach);
    }
    return query->region->lasso == NULL || fpki_lasso_contains(query->region->lasso, pixel);
}

/* The polygon must be inside the frustum. */
static fpki_overlap overlap_on_screen(const fpki_element_query *query,
                                      const fpki_polygon *polygon) {
    if (query->region->lasso == NULL && query->reach == 0) {
        return FPKI_INSIDE;
    }
    vec2d pixels[FPKI_MAX_CORNERS];
    pixels[0] = fpki_project_point(&query->screen, polygon->corners[0]);
    for (uint32_t i = 1; i < polygon->count; i++) {
        pixels[i] = fpki_project_point(&query->screen, polygon->corners[i]);
    }
    if (query->reach == 0) {
        return fpki_lasso_overlap(query->region->lasso, pixels, polygon->count);
    }
    return fpki_region_reaches(query->region, pixels[0], pixels[polygon->count > 1], query->reach)
               ? FPKI_STRADDLING
               : FPKI_OUTSIDE;
}

bool fpki_element_touches(const fpki_element_query *query, const fpki_primitive *element) {
    if (element->count == 1) {
        return fpki_element_point_is_in_region(query, element->corners[0]);
    }
    fpki_polygon kept;
    fpki_polygon_set(&kept, element);
    return fpki_polygon_clip(&kept, query->frustum.planes, query->frustum.count, NULL) &&
           overlap_on_screen(query, &kept) != FPKI_OUTSIDE;
}

bool fpki_element_is_enclosed(const fpki_element_query *query, const fpki_primitive *element) {
    if (element->count == 1) {
        return fpki_element_point_is_in_region(query, element->corners[0]);
    }
    const fpki_clip_planes *frustum = &query->frustum;
    fpki_polygon kept;
    fpki_polygon_set(&kept, element);
    bool is_enclosed = fpki_polygon_clip(&kept, frustum->planes, frustum->section_count, NULL);
    for (uint32_t i = frustum->section_count; i < frustum->count && is_enclosed; i++) {
        is_enclosed = fpki_polygon_plane_range(&kept, frustum->planes[i], NULL).low >= 0;
    }
    return is_enclosed && overlap_on_screen(query, &kept) == FPKI_INSIDE;
}
