#include "select/region.h"

#include "core/memory.h"
#include "core/reserved.h"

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

fpk_status fpki_region_make_even_odd(const fpk_allocator *allocator, const fpk_vec2 *points,
                                     size_t point_count, uint32_t test_count, fpki_region *region) {
    *region = (fpki_region){0};
    const fpk_status status = check_points(points, point_count);
    if (status != FPK_OK || point_count < 3) {
        return status;
    }
    fpki_lasso *lasso = fpki_allocate(allocator, 1, sizeof *lasso);
    if (lasso == NULL ||
        !fpki_lasso_make(allocator, points, (uint32_t)point_count, test_count, lasso)) {
        fpki_release(allocator, lasso, 1, sizeof *lasso);
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    *region = (fpki_region){lasso->bounds, lasso};
    return FPK_OK;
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
        return fpki_region_make_even_odd(allocator, desc->points, desc->point_count, test_count,
                                         region);
    case FPK_REGION_BRUSH:
        return FPK_ERROR_UNSUPPORTED;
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
