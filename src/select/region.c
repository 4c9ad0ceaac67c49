#include "select/region.h"

#include "core/memory.h"
#include "core/reserved.h"
#include "geometry/primitive.h"
#include "geometry/stroke.h"
#include "geometry/winding_outline.h"

/* In pixels. A lasso's is finer, since it may have sharp tips, which a tolerance shortens. */
#define BRUSH_TOLERANCE 0x1p-5
#define LASSO_TOLERANCE 0x1p-10

static fpk_status check_points(const fpk_vec2 *points, size_t count) {
    if (count > FPK_MAX_LASSO_POINTS) {
        return FPK_ERROR_TOO_LARGE;
    }
    for (size_t i = 0; i < count; i++) {
        if (points == NULL || !vec2d_is_finite(vec2d_from(points[i]))) {
            return FPK_ERROR_INVALID_ARGUMENT;
        }
    }
    return FPK_OK;
}

static fpk_status make_rect(fpk_rect rect, fpki_region *region) {
    if (!isfinite((double)rect.x + rect.y + rect.width + rect.height)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    region->window = fpki_window_from_rect(rect);
    return FPK_OK;
}

/* Moves the lasso to the heap, so that a region can be copied. */
static fpk_status keep_lasso(const fpk_allocator *allocator, fpki_lasso *lasso,
                             fpki_region *region) {
    fpki_lasso *kept = fpki_allocate(allocator, 1, sizeof *kept);
    if (kept == NULL) {
        fpki_lasso_release(allocator, lasso);
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    *kept = *lasso;
    *region = (fpki_region){kept->bounds, kept};
    return FPK_OK;
}

fpk_status fpki_region_make_even_odd(const fpk_allocator *allocator, const fpk_vec2 *points,
                                     size_t point_count, uint32_t test_count, fpki_region *region) {
    *region = (fpki_region){0};
    const fpk_status status = check_points(points, point_count);
    if (status != FPK_OK || point_count < 3) {
        return status;
    }
    fpki_lasso lasso;
    return fpki_lasso_make(allocator, points, (uint32_t)point_count, test_count, &lasso)
               ? keep_lasso(allocator, &lasso, region)
               : FPK_ERROR_OUT_OF_MEMORY;
}

static void trace_path(const fpk_region *desc, fpki_segment_list *path) {
    const uint32_t count = (uint32_t)desc->point_count;
    if (desc->shape == FPK_REGION_BRUSH) {
        fpki_stroke_path(desc->points, count, desc->radius, path);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        fpki_segment_list_add(path, desc->points[i], desc->points[fpki_next_corner(i, count)]);
    }
}

/* A lasso, or the path around a brush's stroke, fills by the non-zero winding rule. */
static fpk_status make_non_zero(const fpk_allocator *allocator, const fpk_region *desc,
                                uint32_t test_count, fpki_region *region) {
    const bool is_brush = desc->shape == FPK_REGION_BRUSH;
    if (is_brush && !(desc->radius >= 0 && desc->radius < INFINITY)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    const fpk_status status = check_points(desc->points, desc->point_count);
    if (status != FPK_OK || desc->point_count < (is_brush ? 1U : 3U) ||
        (is_brush && desc->radius == 0)) {
        return status;
    }
    fpki_segment_list path = {.allocator = allocator};
    fpki_segment_list outline = {.allocator = allocator};
    trace_path(desc, &path);
    bool is_made =
        !path.ran_out_of_memory &&
        fpki_winding_outline(&path, is_brush ? BRUSH_TOLERANCE : LASSO_TOLERANCE, &outline);
    fpki_segment_list_release(&path);
    fpki_lasso lasso;
    is_made = is_made && fpki_segment_list_sort(&outline) &&
              fpki_lasso_make_from_outline(&outline, test_count, &lasso);
    fpki_segment_list_release(&outline);
    return is_made ? keep_lasso(allocator, &lasso, region) : FPK_ERROR_OUT_OF_MEMORY;
}

fpk_status fpki_region_make(const fpk_allocator *allocator, const fpk_region *desc,
                            uint32_t test_count, fpki_region *region) {
    *region = (fpki_region){0};
    if (desc == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    if (!fpki_is_zero(desc->reserved, sizeof desc->reserved / sizeof desc->reserved[0])) {
        return FPK_ERROR_UNSUPPORTED;
    }
    switch (desc->shape) {
    case FPK_REGION_RECT:
        return make_rect(desc->rect, region);
    case FPK_REGION_LASSO:
    case FPK_REGION_BRUSH:
        return make_non_zero(allocator, desc, test_count, region);
    }
    return FPK_ERROR_INVALID_ARGUMENT;
}

void fpki_region_release(const fpk_allocator *allocator, fpki_region *region) {
    if (region->lasso != NULL) {
        fpki_lasso_release(allocator, region->lasso);
        fpki_release(allocator, region->lasso, 1, sizeof *region->lasso);
    }
    *region = (fpki_region){0};
}

fpki_overlap fpki_region_overlap_window(const fpki_region *region, fpki_window window) {
    const fpki_window common = fpki_window_intersect(window, region->window);
    if (!(common.min.x <= common.max.x && common.min.y <= common.max.y)) {
        return FPKI_OUTSIDE;
    }
    const fpki_lasso *lasso = region->lasso;
    fpki_overlap overlap =
        lasso != NULL ? fpki_grid_overlap(&lasso->grid, fpki_grid_cells(&lasso->grid, &common))
                      : FPKI_INSIDE;
    if (overlap == FPKI_STRADDLING) {
        overlap = fpki_lasso_overlap_window(lasso, &common);
    }
    const bool is_whole = fpki_window_contains(&region->window, window.min) &&
                          fpki_window_contains(&region->window, window.max);
    return overlap == FPKI_INSIDE && !is_whole ? FPKI_STRADDLING : overlap;
}

static bool is_point_near_segment(vec2d point, vec2d a, vec2d b, double radius) {
    const vec2d run = vec2d_sub(b, a);
    const vec2d offset = vec2d_sub(point, a);
    const double along = (offset.x * run.x + offset.y * run.y) / (run.x * run.x + run.y * run.y);
    const double fraction = fpki_min(fpki_max(along, 0), 1);
    const vec2d gap = {offset.x - fraction * run.x, offset.y - fraction * run.y};
    return gap.x * gap.x + gap.y * gap.y <= radius * radius;
}

static bool are_segments_near(vec2d a, vec2d b, vec2d c, vec2d d, double radius) {
    return is_point_near_segment(a, c, d, radius) || is_point_near_segment(b, c, d, radius) ||
           is_point_near_segment(c, a, b, radius) || is_point_near_segment(d, a, b, radius) ||
           (vec2d_orient(a, b, c) * vec2d_orient(a, b, d) < 0 &&
            vec2d_orient(c, d, a) * vec2d_orient(c, d, b) < 0);
}

bool fpki_region_reaches(const fpki_region *region, vec2d a, vec2d b, double radius) {
    bool reaches = fpki_region_contains(region, a);
    if (region->lasso == NULL) {
        for (uint32_t i = 0; i < 4 && !reaches; i++) {
            reaches = are_segments_near(a, b, fpki_window_corner(&region->window, i),
                                        fpki_window_corner(&region->window, (i + 1) % 4), radius);
        }
        return reaches;
    }
    const fpki_window around = fpki_window_grow(fpki_window_extend((fpki_window){a, a}, b), radius);
    fpki_edge_reader reader;
    fpki_edge_reader_init(region->lasso, &around, &reader);
    for (const fpki_segment2 *edge = NULL; !reaches && (edge = fpki_read_edge(&reader)) != NULL;) {
        reaches = are_segments_near(a, b, vec2d_from(edge->a), vec2d_from(edge->b), radius);
    }
    return reaches;
}
