/* The queries of one ray that give one answer. */
#include "raycast/pick.h"

#include "raycast/kernels.h"
#include "raycast/ranked_objects.h"

#include <fastpick/inspect.h>

FPKI_INLINE fpk_status check_ray(const fpk_ray *ray, fpk_status status) {
    if (ray == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    return status == FPK_OK && !fpki_ray_is_valid(ray) ? FPK_ERROR_INVALID_RAY : status;
}

FPKI_INLINE fpk_status check_mesh_request(fpki_ray_request *request) {
    return request->mesh == NULL ? FPK_ERROR_INVALID_ARGUMENT
                                 : check_ray(request->rays, fpki_query_check(&request->query));
}

FPKI_INLINE fpk_status check_scene_request(fpki_ray_request *request) {
    return check_ray(request->rays, fpki_scene_check(request->scene, &request->query));
}

static fpk_status fail(fpk_status status, fpk_hit *hit) {
    if (hit != NULL) {
        memset(hit, 0, sizeof *hit);
    }
    return status;
}

fpk_status fpk_mesh_pick(const fpk_mesh *mesh, const fpk_ray *ray, const fpk_query *query,
                         fpk_hit *hit) {
    fpki_ray_request request = {mesh, NULL, query, ray};
    const fpk_status status =
        hit == NULL ? FPK_ERROR_INVALID_ARGUMENT : check_mesh_request(&request);
    if (status != FPK_OK) {
        return fail(status, hit);
    }
    fpki_ray_kernels_in_use()->mesh_closest(&request, ray, hit);
    return FPK_OK;
}

fpk_status fpk_mesh_occluded(const fpk_mesh *mesh, const fpk_ray *ray, const fpk_query *query,
                             bool *occluded) {
    if (occluded == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    fpki_ray_request request = {mesh, NULL, query, ray};
    const fpk_status status = check_mesh_request(&request);
    *occluded = status == FPK_OK && fpki_ray_kernels_in_use()->mesh_occluded(&request);
    return status;
}

FPKI_INLINE fpk_cost pick_closest(const fpki_ray_request *request, fpk_hit *hit) {
    fpki_ray_search search;
    fpki_search_start(&search, request, request->rays);
    if (fpki_scene_has_overlays(request->scene)) {
        fpki_search_overlays(&search);
    }
    if (search.found) {
        fpki_search_finish(&search, hit);
    } else {
        fpki_ray_kernels_in_use()->scene_closest(&search, hit);
    }
    return (fpk_cost){.nodes = search.nodes, .leaves = search.leaves, .objects = search.objects};
}

FPKI_INLINE fpk_status pick_scene(fpki_ray_request request, fpk_hit *hit, fpk_cost *cost) {
    const fpk_status status =
        hit == NULL ? FPK_ERROR_INVALID_ARGUMENT : check_scene_request(&request);
    if (status != FPK_OK) {
        return fail(status, hit);
    }
    *cost = pick_closest(&request, hit);
    return FPK_OK;
}

fpk_status fpk_scene_pick(const fpk_scene *scene, const fpk_ray *ray, const fpk_query *query,
                          fpk_hit *hit) {
    fpk_cost unused;
    return pick_scene((fpki_ray_request){NULL, scene, query, ray}, hit, &unused);
}

fpk_status fpk_scene_pick_cost(const fpk_scene *scene, const fpk_ray *ray, const fpk_query *query,
                               fpk_hit *hit, fpk_cost *cost) {
    if (cost == NULL) {
        return fail(FPK_ERROR_INVALID_ARGUMENT, hit);
    }
    memset(cost, 0, sizeof *cost);
    return pick_scene((fpki_ray_request){NULL, scene, query, ray}, hit, cost);
}

fpk_status fpk_scene_occluded(const fpk_scene *scene, const fpk_ray *ray, const fpk_query *query,
                              bool *occluded) {
    if (occluded == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    fpki_ray_request request = {NULL, scene, query, ray};
    const fpk_status status = check_scene_request(&request);
    *occluded = status == FPK_OK && fpki_ray_kernels_in_use()->scene_occluded(&request);
    return status;
}

void fpki_pick_closest(const fpk_scene *scene, const fpk_ray *ray, const fpk_query *query,
                       fpk_hit *hit) {
    if (fpki_ray_is_valid(ray)) {
        (void)pick_closest(&(fpki_ray_request){NULL, scene, query, ray}, hit);
    } else {
        memset(hit, 0, sizeof *hit);
    }
}

bool fpki_ray_is_occluded(const fpk_scene *scene, const fpk_ray *ray, const fpk_query *query) {
    const fpki_ray_request request = {NULL, scene, query, ray};
    return fpki_ray_is_valid(ray) && fpki_ray_kernels_in_use()->scene_occluded(&request);
}

bool fpki_ray_hits_overlay(const fpk_scene *scene, const fpk_ray *ray, const fpk_query *query) {
    if (!fpki_scene_has_overlays(scene) || !fpki_ray_is_valid(ray)) {
        return false;
    }
    const fpki_ray_request request = {NULL, scene, query, ray};
    fpki_ray_search search;
    fpki_search_start(&search, &request, ray);
    fpki_search_overlays(&search);
    return search.found;
}
