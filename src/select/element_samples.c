#include "select/element_samples.h"

#include "geometry/polygon.h"

fpki_line_samples fpki_line_samples_make(const fpki_element_query *query,
                                         const fpki_primitive *line) {
    fpki_line_samples samples = {{line->corners[0], line->corners[1]}, {0, 0}, 0};
    const fpki_clip_planes *frustum = &query->frustum;
    const bool is_whole = fpki_clip_planes_keep(frustum, samples.ends[0]) &&
                          fpki_clip_planes_keep(frustum, samples.ends[1]);
    if (!is_whole) {
        fpki_polygon kept;
        fpki_polygon_set(&kept, line);
        if (!fpki_polygon_clip(&kept, frustum->planes, frustum->count, NULL)) {
            return samples;
        }
        samples.ends[0] = kept.corners[0];
        samples.ends[1] = kept.corners[kept.count - 1];
    }
    for (size_t i = 0; i < 2; i++) {
        samples.w[i] = plane3d_eval(query->screen.planes[FPKI_SCREEN_W], samples.ends[i]);
    }
    const double length =
        vec2d_length(vec2d_sub(fpki_project_point(&query->screen, samples.ends[1]),
                               fpki_project_point(&query->screen, samples.ends[0])));
    if (length >= 1 || !is_whole) {
        samples.count = (uint32_t)fpki_min(length, 2.0 * FPK_MAX_VIEWPORT) + 1;
    }
    return samples;
}

/* A search for a pixel centre of a triangle. */
typedef struct pixel_search {
    const fpki_element_query *query;
    const fpki_element_ref *ref;
    const fpki_primitive *triangle;
    /* Each corner's weight is a linear function x * pixel.x + y * pixel.y + z of the offset from
     * the projection's centre (Olano and Greer 1997). No weight is negative inside. */
    vec3d weights[3];
} pixel_search;

/* Returns false if the triangle is seen edge on. */
static bool set_weights(pixel_search *search) {
    const plane3d *planes = search->query->screen.planes;
    vec3d corners[3];
    for (size_t i = 0; i < 3; i++) {
        const vec3d corner = search->triangle->corners[i];
        corners[i] = (vec3d){plane3d_eval(planes[FPKI_SCREEN_X], corner),
                             plane3d_eval(planes[FPKI_SCREEN_Y], corner),
                             plane3d_eval(planes[FPKI_SCREEN_W], corner)};
    }
    const double volume = vec3d_dot(vec3d_cross(corners[0], corners[1]), corners[2]);
    for (size_t i = 0; i < 3; i++) {
        search->weights[i] =
            vec3d_scale(vec3d_cross(corners[(i + 1) % 3], corners[(i + 2) % 3]), 1 / volume);
    }
    return volume != 0 && !fpki_primitive_is_culled(search->triangle, NULL);
}

/* Returns a weight's largest value in a window. */
static double largest_weight(const pixel_search *search, size_t corner, const fpki_window *window) {
    const vec3d weight = search->weights[corner];
    const vec2d pixel = {weight.x > 0 ? window->max.x : window->min.x,
                         weight.y > 0 ? window->max.y : window->min.y};
    const vec2d offset = vec2d_sub(pixel, search->query->screen.center);
    return weight.x * offset.x + weight.y * offset.y + weight.z;
}

/* Bisects a window whose corners are pixel centres, so that the cost follows the outlines of the
 * triangle and of the region, and not their areas. */
static bool has_counting_pixel(const pixel_search *search, fpki_window window) {
    vec3d sum = {0, 0, 0};
    double total = 0;
    for (size_t i = 0; i < 3; i++) {
        const double weight = largest_weight(search, i, &window);
        if (!(weight >= 0)) {
            return false;
        }
        sum = vec3d_add_scaled(sum, search->triangle->corners[i], weight);
        total += weight;
    }
    const vec2d size = vec2d_sub(window.max, window.min);
    if (size.x < 1 && size.y < 1) {
        return fpki_sample_counts(search->query, search->ref, vec3d_scale(sum, 1 / total));
    }
    if (fpki_region_overlap_window(search->query->region, window) == FPKI_OUTSIDE) {
        return false;
    }
    fpki_window first = window;
    fpki_window second = window;
    if (size.x > size.y) {
        first.max.x = window.min.x + floor(size.x / 2);
        second.min.x = first.max.x + 1;
    } else {
        first.max.y = window.min.y + floor(size.y / 2);
        second.min.y = first.max.y + 1;
    }
    return has_counting_pixel(search, first) || has_counting_pixel(search, second);
}

/* Returns the bounds of what the frustum keeps of a triangle, which are empty if that is nothing.
 */
static FPKI_NOINLINE fpki_window kept_bounds(const fpki_element_query *query,
                                             const fpki_primitive *triangle) {
    fpki_polygon kept;
    fpki_polygon_set(&kept, triangle);
    (void)fpki_polygon_clip(&kept, query->frustum.planes, query->frustum.count, NULL);
    fpki_window bounds = fpki_empty_window();
    for (uint32_t i = 0; i < kept.count; i++) {
        bounds = fpki_window_extend(bounds, fpki_project_point(&query->screen, kept.corners[i]));
    }
    return fpki_window_intersect(bounds, query->region->window);
}

static bool any_pixel_counts(const fpki_element_query *query, const fpki_element_ref *ref,
                             const fpki_primitive *triangle) {
    const fpki_window centers = fpki_window_pixel_centers(kept_bounds(query, triangle));
    pixel_search search = {.query = query, .ref = ref, .triangle = triangle};
    return centers.min.x <= centers.max.x && centers.min.y <= centers.max.y &&
           set_weights(&search) && has_counting_pixel(&search, centers);
}

bool fpki_any_sample_counts(const fpki_element_query *query, const fpki_element_ref *ref,
                            const fpki_primitive *element) {
    if (fpki_sample_counts(query, ref, fpki_element_center(element))) {
        return true;
    }
    if (element->count == 1 || !fpki_element_touches(query, element)) {
        return false;
    }
    if (element->count == 3) {
        return any_pixel_counts(query, ref, element);
    }
    const fpki_line_samples samples = fpki_line_samples_make(query, element);
    for (uint32_t i = 0; i < samples.count; i++) {
        if (fpki_sample_counts(query, ref, fpki_line_sample(&samples, i))) {
            return true;
        }
    }
    return false;
}
