/* The public selections of objects by a region. */
#include "select/region_reach.h"
#include "select/region_traversal.h"
#include "select/visible_query.h"

/* The arguments that all the public functions take. */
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

/* Nothing hides anything in TOUCHING and ENCLOSED, so locked layers are as good as ignored. */
static void select_by_geometry(fpki_region_query query) {
    static const fpki_region_kernels *const kernels[] = {FPKI_EACH_ISA(&fpki_region_kernels)};
    fpki_select_context context = *query.context;
    fpk_query filter = *context.query;
    filter.ignore_layers |= filter.blocking_layers;
    context.query = &filter;
    query.context = &context;
    kernels[fpki_isa_index()]->run_query(query);
    if (query.mode == FPK_SELECT_TOUCHING && context.scene->largest_draw_style.pixel_radius > 0) {
        fpki_select_by_reach(&query);
    }
}

static fpk_status select_region(const select_request *call, fpki_region region) {
    const fpki_select_context *context = &call->context;
    if (call->mode == FPK_SELECT_VISIBLE) {
        region.window =
            fpki_window_intersect(region.window, fpki_window_from_rect(context->viewport));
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
        select_by_geometry(query);
    }
    if (status == FPK_OK) {
        *call->count =
            fpki_object_bitsets_list(&bitsets, context->query, call->objects, call->capacity);
    }
    fpki_object_bitsets_release(&bitsets);
    return status;
}

static fpk_status select_and_release(const select_request *call, fpki_region *region) {
    const fpk_status status = select_region(call, *region);
    fpki_region_release(&call->context.scene->allocator, region);
    return status;
}

fpk_status fpk_scene_select(const fpk_scene *scene, const fpk_camera *camera,
                            const fpk_region *region, fpk_select_mode mode, const fpk_query *query,
                            fpk_object *objects, size_t capacity, size_t *count) {
    select_request call = {.mode = mode, .capacity = capacity};
    call.objects = objects;
    call.count = count;
    fpki_region made;
    fpk_status status = check_request(&call, scene, camera, query);
    if (status == FPK_OK) {
        status = fpki_region_make(&scene->allocator, region, scene->object_count, &made);
    }
    return status == FPK_OK ? select_and_release(&call, &made) : status;
}

fpk_status fpk_scene_select_rect(const fpk_scene *scene, const fpk_camera *camera, fpk_rect rect,
                                 fpk_select_mode mode, const fpk_query *query, fpk_object *objects,
                                 size_t capacity, size_t *count) {
    const fpk_region region = {.shape = FPK_REGION_RECT, .rect = rect};
    return fpk_scene_select(scene, camera, &region, mode, query, objects, capacity, count);
}

fpk_status fpk_scene_select_lasso(const fpk_scene *scene, const fpk_camera *camera,
                                  const fpk_vec2 *points, size_t point_count, fpk_select_mode mode,
                                  const fpk_query *query, fpk_object *objects, size_t capacity,
                                  size_t *count) {
    select_request call = {.mode = mode, .capacity = capacity};
    call.objects = objects;
    call.count = count;
    fpki_region made;
    fpk_status status = check_request(&call, scene, camera, query);
    if (status == FPK_OK) {
        status = fpki_region_make_even_odd(&scene->allocator, points, point_count,
                                           scene->object_count, &made);
    }
    return status == FPK_OK ? select_and_release(&call, &made) : status;
}
