/* One ray at a time, through a mesh or a scene. */
#include "raycast/visit.h"

FPKI_INLINE fpki_node_ref next_leaf(fpki_ray_traversal *traversal, fpki_node_ref ref,
                                    fpki_hit_mode wanted, uint32_t *node_count) {
    return wanted == FPKI_ANY_HIT ? fpki_ray_next_leaf_unordered(traversal, ref)
                                  : fpki_ray_next_leaf(traversal, ref, node_count);
}

FPKI_INLINE bool trace_triangles(fpki_ray_search *search, const fpki_ray_instance *target,
                                 const fpki_ray_f32 *ray_f32, const fpki_ray_f64 *ray,
                                 fpki_hit_mode wanted) {
    fpki_ray_stack stack;
    fpki_mesh_ray_traversal visit;
    fpki_enter_mesh(&visit, &stack, target->mesh, ray_f32, search->range);
    bool improved = false;
    uint32_t node_count = 0;
    fpki_node_ref ref = target->mesh->storage.bvh.root;
    while ((ref = next_leaf(&visit.traversal, ref, wanted, &node_count)) != FPKI_EMPTY_REF) {
        const fpki_leaf leaf = fpki_ray_leaf(&visit, ref);
        const uint32_t lanes = fpki_ray_filter_leaf(&visit, leaf);
        search->leaves++;
        if (lanes != 0 && fpki_leaf_confirm(search, target, ray, leaf, lanes, wanted)) {
            if (wanted == FPKI_ANY_HIT) {
                return true;
            }
            improved = true;
            fpki_ray_shorten(&visit.traversal, search->range.max);
        }
        ref = fpki_ray_pop(&visit.traversal);
    }
    search->nodes += node_count;
    return improved;
}

FPKI_INLINE bool trace_mesh(fpki_ray_search *search, const fpki_ray_request *request,
                            fpki_hit_mode wanted) {
    fpki_search_start(search, request, request->rays);
    if (!fpki_mesh_has_surface(request->mesh)) {
        return false;
    }
    fpki_ray_instance target;
    fpki_ray_instance_of_mesh(&target, request);
    const fpki_ray_f64 ray = fpki_ray_f64_from(request->rays);
    const fpki_ray_f32 ray_f32 =
        fpki_ray_f32_from_world(request->rays, &request->mesh->storage.bvh);
    return trace_triangles(search, &target, &ray_f32, &ray, wanted);
}

void fpki_trace_mesh_closest(const fpki_ray_request *request, fpk_hit *hit) {
    fpki_ray_search search;
    (void)trace_mesh(&search, request, FPKI_CLOSEST_HIT);
    fpki_search_finish(&search, hit);
}

bool fpki_trace_mesh_occluded(const fpki_ray_request *request) {
    fpki_ray_search search;
    return trace_mesh(&search, request, FPKI_ANY_HIT);
}

FPKI_INLINE bool trace_target(fpki_ray_search *search, const fpki_ray_instance *target,
                              fpki_hit_mode wanted) {
    if (target->mesh == NULL) {
        return fpki_search_convex(search, target);
    }
    const fpki_ray_f64 ray = fpki_local_ray(target, search->ray);
    const fpki_ray_f32 ray_f32 = fpki_ray_f32_from_f64(ray, &target->mesh->storage.bvh);
    return trace_triangles(search, target, &ray_f32, &ray, wanted);
}

FPKI_NOINLINE bool fpki_trace_instance(fpki_ray_search *search, const fpki_ray_instance *target) {
    return trace_target(search, target, FPKI_CLOSEST_HIT);
}

FPKI_INLINE bool trace_object(fpki_ray_search *search, fpki_node_ref ref, fpki_hit_mode wanted) {
    fpki_ray_instance target;
    if (!fpki_ray_instance_of_object(&target, search->request, fpki_proxy_slot(ref))) {
        return false;
    }
    search->objects++;
    return trace_target(search, &target, wanted);
}

FPKI_INLINE bool trace_scene(fpki_ray_search *search, fpki_hit_mode wanted) {
    const fpki_bvh *bvh = &search->request->scene->bvhs[FPKI_MAIN_BVH].bvh;
    fpki_ray_stack stack;
    fpki_ray_traversal traversal;
    fpki_enter_scene(&traversal, &stack, search, bvh);
    uint32_t node_count = 0;
    fpki_node_ref ref = bvh->root;
    /* Near objects go first for any hit too: a ray in a crowd is stopped by one of them. */
    while ((ref = fpki_ray_next_leaf(&traversal, ref, &node_count)) != FPKI_EMPTY_REF) {
        if (trace_object(search, ref, wanted)) {
            if (wanted == FPKI_ANY_HIT) {
                return true;
            }
            fpki_ray_shorten(&traversal, search->range.max);
        }
        ref = fpki_ray_pop(&traversal);
    }
    search->nodes += node_count;
    return search->found;
}

void fpki_trace_scene_closest(fpki_ray_search *search, fpk_hit *hit) {
    (void)trace_scene(search, FPKI_CLOSEST_HIT);
    fpki_search_finish(search, hit);
}

bool fpki_trace_scene_occluded(const fpki_ray_request *request) {
    fpki_ray_search search;
    fpki_search_start(&search, request, request->rays);
    return trace_scene(&search, FPKI_ANY_HIT);
}

void fpki_trace_each_object(fpki_ray_search *search, fpki_bvh_kind kind,
                            fpki_hit_callback callback) {
    const fpki_bvh *bvh = &search->request->scene->bvhs[kind].bvh;
    fpki_ray_stack stack;
    fpki_ray_traversal traversal;
    fpki_enter_scene(&traversal, &stack, search, bvh);
    fpki_node_ref ref = bvh->root;
    while ((ref = fpki_ray_next_leaf(&traversal, ref, &search->nodes)) != FPKI_EMPTY_REF) {
        fpki_ray_instance target;
        if (fpki_ray_instance_of_object(&target, search->request, fpki_proxy_slot(ref))) {
            fpki_ray_search alone = {
                .request = search->request, .ray = search->ray, .range = search->range};
            if (fpki_trace_instance(&alone, &target)) {
                callback.take(callback.context, &alone);
            }
            search->nodes += alone.nodes;
            search->leaves += alone.leaves;
            search->objects++;
        }
        ref = fpki_ray_pop(&traversal);
    }
}
