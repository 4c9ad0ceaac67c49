
#include "raycast/single_ray.h"

#include "raycast/ray_traversal.h"

FPKI_INLINE fpki_node_ref next_leaf(fpki_ray_traversal *traversal, fpki_node_ref ref,
                                    fpki_hit_mode mode, uint32_t *node_count) {
    return mode == FPKI_ANY_HIT ? fpki_ray_next_leaf_unordered(traversal, ref)
                                : fpki_ray_next_leaf(traversal, ref, node_count);
}

FPKI_INLINE bool trace_triangles(fpki_ray_search *search, const fpki_ray_instance *instance,
                                 const fpki_ray_f32 *ray_f32, const fpki_ray_f64 *ray,
                                 fpki_hit_mode mode) {
    fpki_ray_stack stack;
    fpki_mesh_ray_traversal in_mesh;
    fpki_enter_mesh(&in_mesh, &stack, instance->mesh, ray_f32, search->range);
    bool improved = false;
    uint32_t node_count = 0;
    fpki_node_ref ref = instance->mesh->storage.bvh.root;
    while ((ref = next_leaf(&in_mesh.traversal, ref, mode, &node_count)) != FPKI_EMPTY_REF) {
        const fpki_leaf leaf = fpki_ray_leaf(&in_mesh, ref);
        const uint32_t lanes = fpki_ray_filter_leaf(&in_mesh, leaf);
        search->leaves++;
        if (lanes != 0 && fpki_leaf_confirm(search, instance, ray, leaf, lanes, mode)) {
            if (mode == FPKI_ANY_HIT) {
                return true;
            }
            improved = true;
            fpki_ray_shorten(&in_mesh.traversal, search->range.max);
        }
        ref = fpki_ray_pop(&in_mesh.traversal);
    }
    search->nodes += node_count;
    return improved;
}

FPKI_INLINE bool trace_mesh(fpki_ray_search *search, const fpki_ray_request *request,
                            fpki_hit_mode mode) {
    fpki_search_start(search, request, request->rays);
    if (!fpki_mesh_has_surface(request->mesh)) {
        return false;
    }
    fpki_ray_instance instance;
    fpki_ray_instance_of_mesh(&instance, request);
    const fpki_ray_f64 ray = fpki_ray_f64_from(request->rays);
    const fpki_ray_f32 ray_f32 =
        fpki_ray_f32_from_world(request->rays, &request->mesh->storage.bvh);
    return trace_triangles(search, &instance, &ray_f32, &ray, mode);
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

FPKI_INLINE bool trace_instance(fpki_ray_search *search, const fpki_ray_instance *instance,
                                fpki_hit_mode mode) {
    if (instance->mesh == NULL) {
        return fpki_search_convex(search, instance);
    }
    const fpki_ray_f64 ray = fpki_local_ray(instance, search->ray);
    const fpki_ray_f32 ray_f32 = fpki_ray_f32_from_f64(ray, &instance->mesh->storage.bvh);
    return trace_triangles(search, instance, &ray_f32, &ray, mode);
}

FPKI_NOINLINE bool fpki_trace_instance(fpki_ray_search *search, const fpki_ray_instance *instance) {
    return trace_instance(search, instance, FPKI_CLOSEST_HIT);
}

FPKI_INLINE bool trace_object(fpki_ray_search *search, fpki_node_ref ref, fpki_hit_mode mode) {
    fpki_ray_instance instance;
    if (!fpki_ray_instance_of_object(&instance, search->request, fpki_proxy_slot(ref))) {
        return false;
    }
    search->objects++;
    return trace_instance(search, &instance, mode);
}

FPKI_INLINE bool trace_scene(fpki_ray_search *search, fpki_hit_mode mode) {
    const fpki_bvh *bvh = fpki_scene_bvh(search->request->scene, FPKI_MAIN_BVH);
    fpki_ray_stack stack;
    fpki_ray_traversal traversal;
    fpki_enter_scene(&traversal, &stack, search, bvh);
    uint32_t node_count = 0;
    fpki_node_ref ref = bvh->root;
    /* An any-hit query of a scene also goes nearest first, since in a dense scene a near object
     * usually stops the ray. */
    while ((ref = fpki_ray_next_leaf(&traversal, ref, &node_count)) != FPKI_EMPTY_REF) {
        if (trace_object(search, ref, mode)) {
            if (mode == FPKI_ANY_HIT) {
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
    const fpki_bvh *bvh = fpki_scene_bvh(search->request->scene, kind);
    fpki_ray_stack stack;
    fpki_ray_traversal traversal;
    fpki_enter_scene(&traversal, &stack, search, bvh);
    fpki_node_ref ref = bvh->root;
    while ((ref = fpki_ray_next_leaf(&traversal, ref, &search->nodes)) != FPKI_EMPTY_REF) {
        fpki_ray_instance instance;
        if (fpki_ray_instance_of_object(&instance, search->request, fpki_proxy_slot(ref))) {
            fpki_ray_search object_search = {
                .request = search->request, .ray = search->ray, .range = search->range};
            if (fpki_trace_instance(&object_search, &instance)) {
                callback.receive(callback.context, &object_search);
            }
            search->nodes += object_search.nodes;
            search->leaves += object_search.leaves;
            search->objects++;
        }
        ref = fpki_ray_pop(&traversal);
    }
}
