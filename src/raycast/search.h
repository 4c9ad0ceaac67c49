/* One ray's search for its best hit. The kernels offer it crossings; it filters and ranks them. */
#ifndef FPK_RAYCAST_SEARCH_H
#define FPK_RAYCAST_SEARCH_H

#include "raycast/hit.h"

/* What the rays of one call have in common. It has a mesh or a scene. */
typedef struct fpki_ray_request {
    const fpk_mesh *mesh;
    const fpk_scene *scene;
    const fpk_query *query;
    const fpk_ray *rays;
} fpki_ray_request;

/* The mesh's tree, or that of the scene's plain objects. */
FPKI_INLINE const fpki_bvh *fpki_request_bvh(const fpki_ray_request *request) {
    return request->scene != NULL ? &request->scene->bvhs[FPKI_MAIN_BVH].bvh
                                  : &request->mesh->storage.bvh;
}

/* What a ray is searching: an object of the request's scene, or the request's mesh. */
typedef struct fpki_ray_instance {
    const fpk_mesh *mesh; /* NULL for the other shapes */
    uint32_t slot;        /* 0 for the request's mesh */
    bool front_only;
    bool is_object;
    fpki_inverse inverse; /* of an object */
} fpki_ray_instance;

FPKI_INLINE void fpki_ray_instance_of_mesh(fpki_ray_instance *target,
                                           const fpki_ray_request *request) {
    target->mesh = request->mesh;
    target->slot = 0;
    target->front_only = request->query->cull_back_faces;
    target->is_object = false;
}

/* False if no ray of the request can hit the object. */
FPKI_INLINE bool fpki_ray_instance_of_object(fpki_ray_instance *target,
                                             const fpki_ray_request *request, uint32_t slot) {
    const fpki_object *object = &request->scene->objects[slot];
    fpki_prefetch(&request->scene->details[slot]);
    if (FPKI_UNLIKELY(request->query->ignore_object_count > 0) &&
        fpki_query_ignores(request->query, fpki_handle_of(request->scene, slot))) {
        return false;
    }
    target->mesh = object->mesh;
    target->slot = slot;
    target->front_only = request->query->cull_back_faces && !object->two_sided;
    target->is_object = true;
    return (object->mesh == NULL || fpki_mesh_has_surface(object->mesh)) &&
           fpki_affine_invert(&object->transform, &target->inverse);
}

/* The caller's ray in the target's space. */
FPKI_INLINE fpki_ray_f64 fpki_local_ray(const fpki_ray_instance *target, const fpk_ray *ray) {
    const fpki_ray_f64 fine = fpki_ray_f64_from(ray);
    return target->is_object ? fpki_ray_to_local(&target->inverse, fine) : fine;
}

FPKI_INLINE vec3d fpki_world_normal(const fpki_ray_instance *target, vec3d normal) {
    return target->is_object ? fpki_inverse_normal(&target->inverse, normal) : normal;
}

typedef struct fpki_ray_search {
    const fpki_ray_request *request;
    const fpk_ray *ray; /* one of the request's */
    fpki_t_range range; /* it ends at the best hit so far */
    uint32_t slot;      /* of the best hit's object; 0 in a mesh */
    bool found;

    fpki_intersection best;          /* with its normal in world space */
    uint32_t nodes, leaves, objects; /* as in fpk_cost */
} fpki_ray_search;

FPKI_INLINE void fpki_search_start(fpki_ray_search *search, const fpki_ray_request *request,
                                   const fpk_ray *ray) {
    search->request = request;
    search->ray = ray;
    search->range = FPKI_UNLIKELY(request->query->clip_plane_count > 0)
                        ? fpki_clipped_range(ray, request->query)
                        : fpki_ray_range(ray);
    search->slot = 0;
    search->found = false;

    search->nodes = search->leaves = search->objects = 0;
}

FPKI_INLINE void fpki_search_fill_hit(const fpki_ray_search *search,
                                      const fpki_intersection *intersection, uint32_t slot,
                                      fpk_hit *hit) {
    fpki_hit_set_face(hit, intersection, search->request->scene, slot);
    fpki_hit_set_point(hit, fpki_ray_f64_from(search->ray), intersection->t_f64, intersection->tuv);
}

FPKI_INLINE void fpki_search_finish(const fpki_ray_search *search, fpk_hit *hit) {
    if (search->found) {
        fpki_search_fill_hit(search, &search->best, search->slot, hit);
    } else {
        memset(hit, 0, sizeof *hit);
    }
}

/* Settles a tie with the best hit, and asks the query's callback. */
bool fpki_search_admits(const fpki_ray_search *search, fpki_intersection intersection,
                        uint32_t slot);

/* True if the crossing is the new best. */
FPKI_INLINE bool fpki_search_offer(fpki_ray_search *search, const fpki_ray_instance *target,
                                   fpki_intersection intersection) {
    const float t = fpki_intersection_t(&intersection);
    if (t < search->range.min || t > search->range.max ||
        (target->front_only && !intersection.front)) {
        return false;
    }
    intersection.normal = fpki_world_normal(target, intersection.normal);
    if (FPKI_UNLIKELY(t >= search->range.max || search->request->query->accept != NULL) &&
        !fpki_search_admits(search, intersection, target->slot)) {
        return false;
    }
    search->best = intersection;
    search->slot = target->slot;
    search->range.max = t;
    search->found = true;
    return true;
}

/* These offer the crossings of a box, sphere or capsule, and of one triangle of a leaf. True if
 * one is the new best. */
bool fpki_search_convex(fpki_ray_search *search, const fpki_ray_instance *target);
bool fpki_search_triangle(fpki_ray_search *search, const fpki_ray_instance *target, fpki_leaf leaf,
                          uint32_t lane);

/* Receives each object's own best hit. */
typedef struct fpki_hit_callback {
    void (*take)(void *context, const fpki_ray_search *search);
    void *context;
} fpki_hit_callback;

/* Replaces the search's hit with the best overlay's, if the ray meets any. */
void fpki_search_overlays(fpki_ray_search *search);

#endif
