/* One ray's search for its best hit. The kernels offer it crossings; it filters and ranks them. */
#ifndef FPK_PICK_SEARCH_H
#define FPK_PICK_SEARCH_H

#include "scene/scene.h"

/* What the rays of one call have in common. It has a mesh or a scene. */
typedef struct fpki_request {
    const fpk_mesh *mesh;
    const fpk_scene *scene;
    const fpk_query *query;
    const fpk_ray *rays;
} fpki_request;

typedef struct fpki_search {
    const fpki_request *request;
    const fpk_ray *ray; /* one of the request's */
    fpki_range range;   /* it ends at the best hit so far */
    uint32_t slot;      /* of the best hit's object; 0 in a mesh */
    bool found;
    bool any_will_do;
    fpki_crossing best;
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
    search->any_will_do = false;
    search->nodes = search->leaves = search->objects = 0;
}

FPKI_INLINE bool fpki_search_is_over(const fpki_search *search) {
    return search->found && search->any_will_do;
}

FPKI_INLINE void fpki_search_describe(const fpki_search *search, const fpki_crossing *crossing,
                                      uint32_t slot, fpk_hit *hit) {
    const fpk_scene *scene = search->request->scene;
    vec3d normal = crossing->normal;
    memset(hit, 0, sizeof *hit);
    if (scene != NULL) {
        fpki_inverse inverse;
        (void)fpki_affine_invert(&scene->objects[slot].transform, &inverse);
        normal = fpki_inverse_normal(&inverse, normal);
        hit->object = fpki_handle_of(scene, slot);
        hit->user_data = scene->details[slot].user_data;
    }
    const fpki_local_ray ray = fpki_local_ray_from(search->ray);
    hit->position = vec3d_round(vec3d_along(ray.origin, ray.direction, crossing->fine_t));
    hit->t = crossing->t;
    hit->normal = vec3d_round(vec3d_unit(normal));
    hit->primitive = crossing->primitive;
    hit->u = crossing->u;
    hit->v = crossing->v;
    hit->found = true;
    hit->front_face = crossing->front;
}

FPKI_INLINE void fpki_search_finish(const fpki_search *search, fpk_hit *hit) {
    if (search->found) {
        fpki_search_describe(search, &search->best, search->slot, hit);
    } else {
        memset(hit, 0, sizeof *hit);
    }
}

/* Asks the query's callback. */
bool fpki_search_accepts(const fpki_search *search, const fpki_crossing *crossing, uint32_t slot);

/* True if the crossing is the new best. */
FPKI_INLINE bool fpki_search_offer(fpki_search *search, const fpki_crossing *crossing,
                                   uint32_t slot, bool front_only) {
    if (crossing->t < search->range.min || crossing->t > search->range.max ||
        (front_only && !crossing->front)) {
        return false;
    }
    if (FPKI_RARELY(crossing->t == search->range.max) && search->found &&
        (slot != search->slot ? slot > search->slot
                              : crossing->primitive >= search->best.primitive)) {
        return false;
    }
    if (FPKI_RARELY(search->request->query->accept != NULL) &&
        !fpki_search_accepts(search, crossing, slot)) {
        return false;
    }
    search->best = *crossing;
    search->slot = slot;
    search->range.max = crossing->t;
    search->found = true;
    return true;
}

FPKI_INLINE bool fpki_culls_back_of(const fpki_request *request, uint32_t slot) {
    return request->query->cull_back_faces &&
           !(request->scene != NULL && request->scene->objects[slot].two_sided);
}

/* Offers the crossings of a box, sphere or capsule. True if one is the new best. */
bool fpki_search_convex(fpki_search *search, const fpki_local_ray *ray, uint32_t slot);

/* Receives each object's own best hit. */
typedef struct fpki_sink {
    void (*take)(void *context, const fpki_search *search);
    void *context;
} fpki_sink;

/* Replaces the search's hit with the best overlay's, if the ray meets any. */
void fpki_search_overlays(fpki_search *search);

#endif
