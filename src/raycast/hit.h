/* Fills in an fpk_hit from an intersection. The face and the point are set separately, since the
 * rays of a packet that hit one triangle share the face. */
#ifndef FPK_RAYCAST_HIT_H
#define FPK_RAYCAST_HIT_H

#include "geometry/intersection.h"
#include "scene/scene.h"

/* Adding zero turns -0 into 0. */
FPKI_INLINE f32x4 fpki_round_for_caller(f64x4 v) {
    return f32x4_add(f64x4_round(v), f32x4_splat(0));
}

/* The intersection's normal must be in world space. `scene` is NULL in a mesh query. */
FPKI_INLINE void fpki_hit_set_face(fpk_hit *hit, const fpki_intersection *intersection,
                                   const fpk_scene *scene, uint32_t slot) {
    const f64x4 length = f64x4_splat(vec3d_length(intersection->normal));
    hit->object = scene != NULL ? fpki_handle_of(scene, slot) : 0;
    hit->user_data = scene != NULL ? scene->details[slot].user_data : 0;
    f32x4_store((char *)hit + offsetof(fpk_hit, normal),
                fpki_round_for_caller(f64x4_div(f64x4_from(intersection->normal), length)));
    hit->primitive = intersection->primitive;
    memset((char *)hit + offsetof(fpk_hit, found), 0, sizeof *hit - offsetof(fpk_hit, found));
    hit->found = true;
    hit->front_face = intersection->front;
    hit->on_cap = intersection->on_cap;
}

/* The ray is the caller's, in world space. */
FPKI_INLINE void fpki_hit_set_point(fpk_hit *hit, fpki_ray_f64 ray, double t_f64, f32x4 tuv) {
    const f64x4 position = f64x4_add(ray.origin, f64x4_mul(ray.direction, f64x4_splat(t_f64)));
    f32x4_store((char *)hit + offsetof(fpk_hit, position), fpki_round_for_caller(position));
    hit->t = f32x4_x(tuv);
    hit->u = f32x4_x(F32X4_BROADCAST(tuv, 1));
    hit->v = f32x4_x(F32X4_BROADCAST(tuv, 2));
}

/* What ranks the hits on two objects of a scene. */
typedef struct fpki_hit_rank {
    uint8_t priority;
    float t;
    uint32_t slot;
} fpki_hit_rank;

FPKI_INLINE fpki_hit_rank fpki_hit_rank_of(const fpk_scene *scene, uint32_t slot, float t) {
    return (fpki_hit_rank){scene->objects[slot].priority, t, slot};
}

FPKI_INLINE bool fpki_outranks(fpki_hit_rank a, fpki_hit_rank b) {
    if (a.priority != b.priority) {
        return a.priority > b.priority;
    }
    return a.t != b.t ? a.t < b.t : a.slot < b.slot;
}

/* Turns a hit on a locked object into a miss. */
FPKI_INLINE void fpki_hit_drop_if_locked(fpk_hit *hit, const fpk_scene *scene,
                                         const fpk_query *query) {
    if (FPKI_UNLIKELY(query->blocking_layers != 0) && hit->found &&
        fpki_query_blocks_layer(query, scene->objects[fpki_slot_of(hit->object)].layer)) {
        memset(hit, 0, sizeof *hit);
    }
}

#endif
