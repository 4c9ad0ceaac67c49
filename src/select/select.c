/* The public marquee and lasso selections. */
#include "select/region_traversal.h"
#include "select/visible_query.h"

static fpki_window window_of(fpk_rect rect) {
    const vec2d a = {rect.x, rect.y};
    const vec2d b = {a.x + rect.width, a.y + rect.height};
    return (fpki_window){{fpki_min(a.x, b.x), fpki_min(a.y, b.y)},
                         {fpki_max(a.x, b.x), fpki_max(a.y, b.y)}};
}

static fpki_window intersect_windows(fpki_window a, fpki_window b) {
    return (fpki_window){{fpki_max(a.min.x, b.min.x), fpki_max(a.min.y, b.min.y)},
                         {fpki_min(a.max.x, b.max.x), fpki_min(a.max.y, b.max.y)}};
}

/* The arguments that both public functions take. */
typedef struct select_request {
    fpki_select_context context;
    fpk_select_mode mode;
    fpk_object *objects;
    size_t capacity;
    size_t *count;
} select_request;

static fpk_status check_request(select_request *call, const fpk_scene *scene,
                                const fpk_camera *camera, const fpk_query *query) {
    if (call->count == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    *call->count = 0;
    if ((call->objects == NULL && call->capacity > 0) ||
        (uint32_t)call->mode > FPK_SELECT_VISIBLE) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    return fpki_select_context_make(scene, camera, query, &call->context);
}

static fpk_status select_region(const select_request *call, fpki_region region) {
    const fpki_select_context *context = &call->context;
    if (call->mode == FPK_SELECT_VISIBLE) {
        region.window = intersect_windows(region.window, window_of(context->viewport));
    }
    if (!fpki_window_has_area(&region.window)) {
        return FPK_OK;
    }
    fpki_object_bitsets bitsets;
    if (!fpki_object_bitsets_make(context->scene, &bitsets)) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    const fpki_region_query query = {context, &region, call->mode, &bitsets, NULL};
    fpk_status status = FPK_OK;
    if (call->mode == FPK_SELECT_VISIBLE) {
        status = fpki_select_visible(&query) ? FPK_OK : FPK_ERROR_OUT_OF_MEMORY;
    } else {
        static const fpki_region_kernels *const kernels[] = {FPKI_EACH_ISA(&fpki_region_kernels)};
        kernels[fpki_isa_index()]->run_query(query);
    }
    if (status == FPK_OK) {
        *call->count =
            fpki_object_bitsets_list(&bitsets, context->query, call->objects, call->capacity);
    }
    fpki_object_bitsets_release(&bitsets);
    return status;
}

fpk_status fpk_scene_select_rect(const fpk_scene *scene, const fpk_camera *camera, fpk_rect rect,
                                 fpk_select_mode mode, const fpk_query *query, fpk_object *objects,
                                 size_t capacity, size_t *count) {
    select_request call = {.mode = mode, .capacity = capacity};
    call.objects = objects;
    call.count = count;
    const fpk_status status = check_request(&call, scene, camera, query);
    if (status != FPK_OK) {
        return status;
    }
    if (!isfinite((double)rect.x + rect.y + rect.width + rect.height)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    return select_region(&call, (fpki_region){window_of(rect), NULL});
}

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

fpk_status fpk_scene_select_lasso(const fpk_scene *scene, const fpk_camera *camera,
                                  const fpk_vec2 *points, size_t point_count, fpk_select_mode mode,
                                  const fpk_query *query, fpk_object *objects, size_t capacity,
                                  size_t *count) {
    select_request call = {.mode = mode, .capacity = capacity};
    call.objects = objects;
    call.count = count;
    fpk_status status = check_request(&call, scene, camera, query);
    if (status == FPK_OK) {
        status = check_points(points, point_count);
    }
    if (status != FPK_OK || point_count < 3) {
        return status;
    }
    fpki_lasso lasso;
    if (!fpki_lasso_make(&scene->allocator, points, (uint32_t)point_count, scene->object_count,
                         &lasso)) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    status = select_region(&call, (fpki_region){lasso.bounds, &lasso});
    fpki_lasso_release(&scene->allocator, &lasso);
    return status;
}
