/* The public forgiving click and snap. */
#include "raycast/pick.h"
#include "select/snap_search.h"

enum { ALL_KINDS = FPK_SNAP_VERTEX | FPK_SNAP_MIDPOINT | FPK_SNAP_EDGE | FPK_SNAP_SURFACE };

static fpk_status check_params(const fpk_scene *scene, const fpk_camera *camera,
                               const fpk_query *query, const fpki_snap_params *params,
                               fpki_select_context *context) {
    const fpk_status status = fpki_select_context_make(scene, camera, query, context);
    if (status != FPK_OK) {
        return status;
    }
    const bool is_valid =
        vec2d_is_finite(params->cursor) && params->radius >= 0 && params->radius < INFINITY;
    return is_valid ? FPK_OK : FPK_ERROR_INVALID_ARGUMENT;
}

static fpki_snap_candidate pick_at_cursor(const fpki_snap_params *params) {
    const fpki_select_context *context = params->context;
    const fpk_ray ray = fpki_camera_frame_ray(&context->frame, params->cursor);
    fpki_snap_candidate candidate = {.kind = FPK_SNAP_SURFACE, .distance = -1};
    /* The ray is invalid only if its origin overflows, and it then has no hit. */
    fpki_pick_closest(context->scene, &ray, context->query, &candidate.hit);
    if (candidate.hit.found) {
        candidate.priority = context->scene->objects[fpki_slot_of(candidate.hit.object)].priority;
    }
    return candidate;
}

fpk_status fpk_scene_pick_near(const fpk_scene *scene, const fpk_camera *camera, fpk_vec2 cursor,
                               float radius, const fpk_query *query, fpk_hit *hit) {
    if (hit == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    memset(hit, 0, sizeof *hit);
    fpki_select_context context;
    const fpki_snap_params params = {&context, vec2d_from(cursor), radius,
                                     true,     FPK_SNAP_SURFACE,   NULL};
    const fpk_status status = check_params(scene, camera, query, &params, &context);
    if (status == FPK_OK) {
        fpki_snap_candidate best = pick_at_cursor(&params);
        fpki_snap_search(&params, &best);
        *hit = best.hit;
    }
    return status;
}

fpk_status fpk_scene_snap(const fpk_scene *scene, const fpk_camera *camera, fpk_vec2 cursor,
                          float radius, uint32_t kinds, const fpk_query *query, fpk_hit *hit,
                          fpk_snap_kind *kind) {
    if (kind != NULL) {
        *kind = (fpk_snap_kind)0;
    }
    if (hit == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    memset(hit, 0, sizeof *hit);
    fpki_select_context context;
    fpki_snap_params params = {&context, vec2d_from(cursor), radius, false, FPK_SNAP_VERTEX, NULL};
    const fpk_status status = check_params(scene, camera, query, &params, &context);
    if (status != FPK_OK || kinds > ALL_KINDS) {
        return status != FPK_OK ? status : FPK_ERROR_INVALID_ARGUMENT;
    }
    const fpki_snap_candidate pick = pick_at_cursor(&params);
    params.pick = &pick.hit;
    fpki_snap_candidate best = {.hit.found = false};
    for (; kinds != 0 && !best.hit.found; kinds &= kinds - 1) {
        params.kind = (fpk_snap_kind)(1U << fpki_lowest_bit(kinds));
        if (params.kind == FPK_SNAP_SURFACE) {
            best = pick;
        }
        if (!best.hit.found) {
            fpki_snap_search(&params, &best);
        }
    }
    *hit = best.hit;
    if (kind != NULL && best.hit.found) {
        *kind = best.kind;
    }
    return FPK_OK;
}
