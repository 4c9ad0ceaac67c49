/* Forgiving clicks and snapping. */
#include "select/snap_search.h"

enum { ALL_KINDS = FPK_SNAP_VERTEX | FPK_SNAP_MIDPOINT | FPK_SNAP_EDGE | FPK_SNAP_SURFACE };

static fpk_status check_wish(const fpk_scene *scene, const fpk_camera *camera,
                             const fpk_query *query, const fpki_wish *wish, fpki_stage *stage) {
    const fpk_status status = fpki_stage_make(scene, camera, query, stage);
    if (status != FPK_OK) {
        return status;
    }
    const bool sound =
        vec2d_is_finite(wish->cursor) && wish->radius >= 0 && wish->radius < INFINITY;
    return sound ? FPK_OK : FPK_ERROR_INVALID_ARGUMENT;
}

static fpki_find pick_at_cursor(const fpki_wish *wish) {
    const fpki_stage *stage = wish->stage;
    const fpk_ray ray = fpki_lens_ray(&stage->lens, wish->cursor);
    fpki_find find = {.kind = FPK_SNAP_SURFACE, .distance = -1};
    /* It can fail only for a ray whose origin overflows, which then has no hit. */
    (void)fpk_scene_pick(stage->scene, &ray, stage->query, &find.hit);
    if (find.hit.found) {
        find.priority = stage->scene->objects[fpki_slot_of(find.hit.object)].priority;
    }
    return find;
}

fpk_status fpk_scene_pick_near(const fpk_scene *scene, const fpk_camera *camera, fpk_vec2 cursor,
                               float radius, const fpk_query *query, fpk_hit *hit) {
    if (hit == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    memset(hit, 0, sizeof *hit);
    fpki_stage stage;
    const fpki_wish wish = {&stage, vec2d_from(cursor), radius, true, FPK_SNAP_SURFACE, NULL};
    const fpk_status status = check_wish(scene, camera, query, &wish, &stage);
    if (status == FPK_OK) {
        fpki_find best = pick_at_cursor(&wish);
        fpki_find_nearest(&wish, &best);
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
    fpki_stage stage;
    fpki_wish wish = {&stage, vec2d_from(cursor), radius, false, FPK_SNAP_VERTEX, NULL};
    const fpk_status status = check_wish(scene, camera, query, &wish, &stage);
    if (status != FPK_OK || kinds > ALL_KINDS) {
        return status != FPK_OK ? status : FPK_ERROR_INVALID_ARGUMENT;
    }
    const fpki_find pick = pick_at_cursor(&wish);
    wish.pick = &pick.hit;
    fpki_find best = {.hit.found = false};
    for (; kinds != 0 && !best.hit.found; kinds &= kinds - 1) {
        wish.kind = (fpk_snap_kind)(1U << fpki_lowest_bit(kinds));
        if (wish.kind == FPK_SNAP_SURFACE) {
            best = pick;
        }
        if (!best.hit.found) {
            fpki_find_nearest(&wish, &best);
        }
    }
    *hit = best.hit;
    if (kind != NULL && best.hit.found) {
        *kind = best.kind;
    }
    return FPK_OK;
}
