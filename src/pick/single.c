/* The public queries of one ray that give one answer. */
#include "simd/dispatch.h"

#include <fastpick/inspect.h>

FPKI_INLINE fpk_status search_mesh(fpki_request *request, bool any_will_do, fpki_search *search) {
    search->found = false;
    if (request->mesh == NULL || request->rays == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    const fpk_status status = fpki_query_check(&request->query);
    if (status != FPK_OK) {
        return status;
    }
    if (!fpki_ray_is_valid(request->rays)) {
        return FPK_ERROR_INVALID_RAY;
    }
    fpki_search_start(search, request, request->rays);
    search->any_will_do = any_will_do;
    fpki_kernels_in_use()->trace_mesh(search);
    return FPK_OK;
}

FPKI_INLINE fpk_status search_scene(fpki_request *request, bool any_will_do, fpki_search *search) {
    search->found = false;
    if (request->rays == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    const fpk_status status = fpki_scene_check(request->scene, &request->query);
    if (status != FPK_OK) {
        return status;
    }
    if (!fpki_ray_is_valid(request->rays)) {
        return FPK_ERROR_INVALID_RAY;
    }
    fpki_search_start(search, request, request->rays);
    search->any_will_do = any_will_do;
    if (!any_will_do && request->scene->trees[FPKI_OVERLAYS].tree.root != FPKI_NO_LINK) {
        fpki_search_overlays(search);
    }
    if (!search->found) {
        fpki_kernels_in_use()->trace_scene(search);
    }
    return FPK_OK;
}

fpk_status fpk_mesh_pick(const fpk_mesh *mesh, const fpk_ray *ray, const fpk_query *query,
                         fpk_hit *hit) {
    if (hit == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    fpki_request request = {mesh, NULL, query, ray};
    fpki_search search;
    const fpk_status status = search_mesh(&request, false, &search);
    fpki_search_finish(&search, hit);
    return status;
}

fpk_status fpk_mesh_occluded(const fpk_mesh *mesh, const fpk_ray *ray, const fpk_query *query,
                             bool *occluded) {
    if (occluded == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    fpki_request request = {mesh, NULL, query, ray};
    fpki_search search;
    const fpk_status status = search_mesh(&request, true, &search);
    *occluded = search.found;
    return status;
}

fpk_status fpk_scene_pick(const fpk_scene *scene, const fpk_ray *ray, const fpk_query *query,
                          fpk_hit *hit) {
    fpk_cost unused;
    return fpk_scene_pick_cost(scene, ray, query, hit, &unused);
}

fpk_status fpk_scene_pick_cost(const fpk_scene *scene, const fpk_ray *ray, const fpk_query *query,
                               fpk_hit *hit, fpk_cost *cost) {
    fpki_request request = {NULL, scene, query, ray};
    fpki_search search;
    search.found = false;
    search.nodes = search.leaves = search.objects = 0;
    const fpk_status status = hit == NULL || cost == NULL ? FPK_ERROR_INVALID_ARGUMENT
                                                          : search_scene(&request, false, &search);
    if (hit != NULL) {
        fpki_search_finish(&search, hit);
    }
    if (cost != NULL) {
        *cost =
            (fpk_cost){.nodes = search.nodes, .leaves = search.leaves, .objects = search.objects};
    }
    return status;
}

fpk_status fpk_scene_occluded(const fpk_scene *scene, const fpk_ray *ray, const fpk_query *query,
                              bool *occluded) {
    if (occluded == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    fpki_request request = {NULL, scene, query, ray};
    fpki_search search;
    const fpk_status status = search_scene(&request, true, &search);
    *occluded = search.found;
    return status;
}
