/* Marquee and lasso selection. */
#include "select/region_early_out.h"
#include "select/visible_lines.h"
#include "select/visible_surfaces.h"

static bool geometry_belongs(const fpki_sweep *sweep, const fpki_region_volume *world,
                             uint32_t slot, fpki_vertex_cache *cache) {
    fpki_instance instance;
    fpki_region_volume volume;
    return fpki_instance_make(sweep->bitsets->view, slot, &instance) &&
           fpki_volume_to_local(world, &instance, &volume) &&
           (sweep->mode == FPK_SELECT_TOUCHING
                ? fpki_instance_touches(&instance, &volume, cache)
                : fpki_instance_is_enclosed(&instance, &volume, cache));
}

static void judge_geometry(const fpki_sweep *sweep, const fpki_region_volume *world,
                           fpki_slot_reader *doubtful) {
    fpki_vertex_cache cache;
    fpki_vertex_cache_init(&cache);
    fpki_region_early_out early_out;
    fpki_region_early_out_make(sweep->bitsets->view, world, sweep->mode, &early_out);
    for (uint32_t slot = 0; fpki_read_slot(doubtful, &slot);) {
        const fpki_early_out_result result =
            fpki_region_early_out_test(&early_out, &doubtful->objects[slot], &cache);
        if (result == FPKI_UNDECIDED ? geometry_belongs(sweep, world, slot, &cache)
                                     : result == FPKI_ACCEPT) {
            fpki_bitset_set(sweep->bitsets->selected, slot);
        }
    }
}

static bool has_area(const fpki_window *window) {
    return window->min.x < window->max.x && window->min.y < window->max.y;
}

static fpki_window window_of(fpk_rect rect) {
    const vec2d a = {rect.x, rect.y};
    const vec2d b = {a.x + rect.width, a.y + rect.height};
    return (fpki_window){{fpki_min(a.x, b.x), fpki_min(a.y, b.y)},
                         {fpki_max(a.x, b.x), fpki_max(a.y, b.y)}};
}

static fpki_window common_part(fpki_window a, fpki_window b) {
    return (fpki_window){{fpki_max(a.min.x, b.min.x), fpki_max(a.min.y, b.min.y)},
                         {fpki_min(a.max.x, b.max.x), fpki_min(a.max.y, b.max.y)}};
}

/* What the two public calls have in common. */
typedef struct request {
    fpki_select_context view;
    fpk_select_mode mode;
    fpk_object *objects;
    size_t capacity;
    size_t *count;
} request;

static fpk_status check_request(request *call, const fpk_scene *scene, const fpk_camera *camera,
                                const fpk_query *query) {
    if (call->count == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    *call->count = 0;
    if ((call->objects == NULL && call->capacity > 0) ||
        (uint32_t)call->mode > FPK_SELECT_VISIBLE) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    return fpki_select_context_make(scene, camera, query, &call->view);
}

static fpk_status select_region(const request *call, fpki_region region) {
    const fpki_select_context *view = &call->view;
    if (call->mode == FPK_SELECT_VISIBLE) {
        region.window = common_part(region.window, window_of(view->viewport));
    }
    if (!has_area(&region.window)) {
        return FPK_OK;
    }
    fpki_object_bitsets bitsets;
    if (!fpki_object_bitsets_make(view, &bitsets)) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    if (call->mode == FPK_SELECT_VISIBLE) {
        fpki_select_visible_surfaces(&bitsets, &region);
        fpki_select_visible_lines(&bitsets, &region);
    } else {
        const fpki_sweep sweep = {&bitsets, &region, call->mode, judge_geometry,
                                  !view->query->cull_back_faces};
        fpki_sweep_scene(&sweep);
    }
    *call->count = fpki_object_bitsets_list(&bitsets, call->objects, call->capacity);
    fpki_object_bitsets_release(&bitsets);
    return FPK_OK;
}

fpk_status fpk_scene_select_rect(const fpk_scene *scene, const fpk_camera *camera, fpk_rect rect,
                                 fpk_select_mode mode, const fpk_query *query, fpk_object *objects,
                                 size_t capacity, size_t *count) {
    request call = {.mode = mode, .capacity = capacity};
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
    request call = {.mode = mode, .capacity = capacity};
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
    if (!fpki_lasso_make(&scene->allocator, points, (uint32_t)point_count, &lasso)) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    status = select_region(&call, (fpki_region){lasso.bounds, &lasso});
    fpki_lasso_release(&scene->allocator, &lasso);
    return status;
}
