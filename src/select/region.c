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
