/* The public forgiving click and snap. */
#include "select/snap_search.h"

enum { ALL_KINDS = FPK_SNAP_VERTEX | FPK_SNAP_MIDPOINT | FPK_SNAP_EDGE | FPK_SNAP_SURFACE };

/* Checks the arguments that both queries share, and makes *hit a miss. */
static fpk_status start_query(const fpk_scene *scene, const fpk_camera *camera, fpk_vec2 cursor,
                              float radius, const fpk_query *query, fpk_hit *hit,
                              fpki_select_context *context) {
    if (hit == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    memset(hit, 0, sizeof *hit);
    const fpk_status status = fpki_select_context_make(scene, camera, query, context);
    if (status != FPK_OK) {
        return status;
    }
    const bool is_valid = vec2d_is_finite(vec2d_from(cursor)) && radius >= 0 && radius < INFINITY;
    return is_valid ? FPK_OK : FPK_ERROR_INVALID_ARGUMENT;
}

fpk_status fpk_scene_pick_near(const fpk_scene *scene, const fpk_camera *camera, fpk_vec2 cursor,
                               float radius, const fpk_query *query, fpk_hit *hit) {
    fpki_select_context context;
    const fpk_status status = start_query(scene, camera, cursor, radius, query, hit, &context);
    if (status == FPK_OK) {
        *hit = fpki_snap_search(&context, vec2d_from(cursor), radius, 0).hit;
    }
    return status;
}

fpk_status fpk_scene_snap(const fpk_scene *scene, const fpk_camera *camera, fpk_vec2 cursor,
                          float radius, uint32_t kinds, const fpk_query *query, fpk_hit *hit,
                          fpk_snap_kind *kind) {
    if (kind != NULL) {
        *kind = (fpk_snap_kind)0;
    }
    fpki_select_context context;
    const fpk_status status = start_query(scene, camera, cursor, radius, query, hit, &context);
    if (status != FPK_OK || kinds == 0) {
        return status;
    }
    if (kinds > ALL_KINDS) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    const fpki_snap_candidate best = fpki_snap_search(&context, vec2d_from(cursor), radius, kinds);
    *hit = best.hit;
    if (kind != NULL && best.hit.found) {
        *kind = best.kind;
    }
    return FPK_OK;
}
