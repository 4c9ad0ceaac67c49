/* One ray's search for its best hit. The kernels offer it crossings; it filters and ranks them. */
#ifndef FPK_RAYCAST_SEARCH_H
#define FPK_RAYCAST_SEARCH_H

#include "raycast/hit.h"

/* What the rays of one call have in common. It has a mesh or a scene. */
typedef struct fpki_request {
    const fpk_mesh *mesh;
    const fpk_scene *scene;
    const fpk_query *query;
    const fpk_ray *rays;
} fpki_request;

/* The mesh's tree, or that of the scene's plain objects. */
FPKI_INLINE const fpki_tree *fpki_request_tree(const fpki_request *request) {
    return request->scene != NULL ? &request->scene->trees[FPKI_PLAIN].tree
                                  : &request->mesh->geometry.tree;
}

/* What a ray is searching: an object of the request's scene, or the request's mesh. */
typedef struct fpki_target {
    const fpk_mesh *mesh; /* NULL for the other shapes */
    uint32_t slot;        /* 0 for the request's mesh */
    bool front_only;
    bool is_object;
    fpki_inverse inverse; /* of an object */
} fpki_target;

FPKI_INLINE void fpki_target_mesh(fpki_target *target, const fpki_request *request) {
    target->mesh = request->mesh;
    target->slot = 0;
    target->front_only = request->query->cull_back_faces;
    target->is_object = false;
}

/* False if no ray of the request can hit the object. */
FPKI_INLINE bool fpki_target_object(fpki_target *target, const fpki_request *request,
                                    uint32_t slot) {
    const fpki_object *object = &request->scene->objects[slot];
    fpki_prefetch(&request->scene->details[slot]);
    if (FPKI_RARELY(request->query->ignore_object_count > 0) &&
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
FPKI_INLINE fpki_fine_ray fpki_target_ray(const fpki_target *target, const fpk_ray *ray) {
    const fpki_fine_ray fine = fpki_fine_ray_from(ray);
    return target->is_object ? fpki_inverse_ray(&target->inverse, fine) : fine;
}

FPKI_INLINE vec3d fpki_target_normal(const fpki_target *target, vec3d normal) {
    return target->is_object ? fpki_inverse_normal(&target->inverse, normal) : normal;
}

typedef struct fpki_search {
    const fpki_request *request;
    const fpk_ray *ray; /* one of the request's */
    fpki_range range;   /* it ends at the best hit so far */
    uint32_t slot;      /* of the best hit's object; 0 in a mesh */
    bool found;

    fpki_crossing best;              /* with its normal in world space */
    uint32_t nodes, leaves, objects; /* as in fpk_cost */
} fpki_search;

FPKI_INLINE void fpki_search_start(fpki_search *search, const fpki_request *request,
                                   const fpk_ray *ray) {
    search->request = request;
    search->ray = ray;
    search->range = FPKI_RARELY(request->query->clip_plane_count > 0)
                        ? fpki_clipped_range(ray, request->query)
                        : fpki_ray_range(ray);
    search->slot = 0;
    search->found = false;

    search->nodes = search->leaves = search->objects = 0;
}

FPKI_INLINE void fpki_search_describe(const fpki_search *search, const fpki_crossing *crossing,
                                      uint32_t slot, fpk_hit *hit) {
    fpki_hit_set_face(hit, crossing, search->request->scene, slot);
    fpki_hit_set_point(hit, fpki_fine_ray_from(search->ray), crossing->fine_t, crossing->tuv);
}

FPKI_INLINE void fpki_search_finish(const fpki_search *search, fpk_hit *hit) {
    if (search->found) {
        fpki_search_describe(search, &search->best, search->slot, hit);
    } else {
        memset(hit, 0, sizeof *hit);
    }
}

/* Settles a tie with the best hit, and asks the query's callback. */
bool fpki_search_admits(const fpki_search *search, fpki_crossing crossing, uint32_t slot);

/* True if the crossing is the new best. */
FPKI_INLINE bool fpki_search_offer(fpki_search *search, const fpki_target *target,
                                   fpki_crossing crossing) {
    const float t = fpki_crossing_t(&crossing);
    if (t < search->range.min || t > search->range.max || (target->front_only && !crossing.front)) {
        return false;
    }
    crossing.normal = fpki_target_normal(target, crossing.normal);
    if (FPKI_RARELY(t >= search->range.max || search->request->query->accept != NULL) &&
        !fpki_search_admits(search, crossing, target->slot)) {
        return false;
    }
    search->best = crossing;
    search->slot = target->slot;
    search->range.max = t;
    search->found = true;
    return true;
}

/* These offer the crossings of a box, sphere or capsule, and of one triangle of a leaf. True if
 * one is the new best. */
bool fpki_search_convex(fpki_search *search, const fpki_target *target);
bool fpki_search_triangle(fpki_search *search, const fpki_target *target, fpki_leaf leaf,
                          uint32_t lane);

/* Receives each object's own best hit. */
typedef struct fpki_sink {
    void (*take)(void *context, const fpki_search *search);
    void *context;
} fpki_sink;

/* Replaces the search's hit with the best overlay's, if the ray meets any. */
void fpki_search_overlays(fpki_search *search);

#endif
