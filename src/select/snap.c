/* The public forgiving clicks and snap. */
#include "select/snap_all.h"
#include "select/snap_search.h"

enum {
    ALL_KINDS = FPK_SNAP_VERTEX | FPK_SNAP_MIDPOINT | FPK_SNAP_EDGE | FPK_SNAP_SURFACE |
                FPK_SNAP_INTERSECTION
};

typedef struct cursor_query {
    fpki_select_context context;
    fpk_query x_ray_query; /* stands in for a query with x_ray, and ignores what that locks */
    fpki_snap_state state; /* too large to clear */
} cursor_query;

/* Checks the arguments that all three queries share, and sets up the context. */
static fpk_status check_query(const fpk_scene *scene, const fpk_camera *camera, fpk_vec2 cursor,
                              float radius, const fpk_query *query, cursor_query *checked) {
    const fpk_status status = fpki_select_context_make(scene, camera, query, &checked->context);
    if (status != FPK_OK) {
        return status;
    }
    if (query != NULL && query->x_ray) {
        checked->x_ray_query = *query;
        checked->x_ray_query.ignore_layers |= query->blocking_layers;
        checked->x_ray_query.blocking_layers = 0;
        checked->context.query = &checked->x_ray_query;
    }
    const bool is_valid = vec2d_is_finite(vec2d_from(cursor)) && radius >= 0 && radius < INFINITY;
    return is_valid ? FPK_OK : FPK_ERROR_INVALID_ARGUMENT;
}

fpk_status fpk_scene_pick_near(const fpk_scene *scene, const fpk_camera *camera, fpk_vec2 cursor,
                               float radius, const fpk_query *query, fpk_hit *hit) {
    if (hit == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    memset(hit, 0, sizeof *hit);
    cursor_query click;
    const fpk_status status = check_query(scene, camera, cursor, radius, query, &click);
    if (status == FPK_OK) {
        fpki_snap_start(&click.state, &click.context, vec2d_from(cursor), radius);
        fpki_snap_search(&click.state, 0);
        *hit = click.state.best.hit;
    }
    return status;
}

fpk_status fpk_scene_pick_near_all(const fpk_scene *scene, const fpk_camera *camera,
                                   fpk_vec2 cursor, float radius, const fpk_query *query,
                                   fpk_hit *hits, size_t capacity, size_t *count) {
    if (count != NULL) {
        *count = 0;
    }
    if (count == NULL || (hits == NULL && capacity > 0)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    cursor_query click;
    const fpk_status status = check_query(scene, camera, cursor, radius, query, &click);
    if (status == FPK_OK) {
        fpki_snap_start(&click.state, &click.context, vec2d_from(cursor), radius);
        *count = fpki_snap_search_all(&click.state, hits, capacity);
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
    cursor_query snap;
    const fpk_status status = check_query(scene, camera, cursor, radius, query, &snap);
    if (status != FPK_OK || kinds == 0) {
        return status;
    }
    if (kinds > ALL_KINDS) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    fpki_snap_start(&snap.state, &snap.context, vec2d_from(cursor), radius);
    fpki_snap_search(&snap.state, kinds);
    *hit = snap.state.best.hit;
    if (kind != NULL && hit->found) {
        *kind = snap.state.best.kind;
    }
    return FPK_OK;
}
