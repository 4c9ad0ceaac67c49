/* One ray at a time, through a mesh or a scene. */
#include "raycast/visit.h"

FPKI_INLINE fpki_link next_leaf(fpki_walk *walk, fpki_link link, fpki_goal wanted,
                                uint32_t *node_count) {
    return wanted == FPKI_ANY ? fpki_walk_to_any_leaf(walk, link)
                              : fpki_walk_to_leaf(walk, link, node_count);
}

FPKI_INLINE bool trace_triangles(fpki_search *search, const fpki_target *target,
                                 const fpki_float_ray *rough, const fpki_fine_ray *ray,
                                 fpki_goal wanted) {
    fpki_stack stack;
    fpki_visit visit;
    fpki_enter_mesh(&visit, &stack, target->mesh, rough, search->range);
    bool improved = false;
    uint32_t node_count = 0;
    fpki_link link = target->mesh->geometry.tree.root;
    while ((link = next_leaf(&visit.walk, link, wanted, &node_count)) != FPKI_NO_LINK) {
        const fpki_leaf leaf = fpki_visit_leaf(&visit, link);
        const uint32_t lanes = fpki_visit_filter(&visit, leaf);
        search->leaves++;
        if (lanes != 0 && fpki_leaf_confirm(search, target, ray, leaf, lanes, wanted)) {
            if (wanted == FPKI_ANY) {
                return true;
            }
            improved = true;
            fpki_walk_shorten(&visit.walk, search->range.max);
        }
        link = fpki_walk_pop(&visit.walk);
    }
    search->nodes += node_count;
    return improved;
}

FPKI_INLINE bool trace_mesh(fpki_search *search, const fpki_request *request, fpki_goal wanted) {
    fpki_search_start(search, request, request->rays);
    if (!fpki_mesh_has_surface(request->mesh)) {
        return false;
    }
    fpki_target target;
    fpki_target_mesh(&target, request);
    const fpki_fine_ray ray = fpki_fine_ray_from(request->rays);
    const fpki_float_ray rough = fpki_float_ray_of(request->rays, &request->mesh->geometry.tree);
    return trace_triangles(search, &target, &rough, &ray, wanted);
}

void fpki_pick_mesh(const fpki_request *request, fpk_hit *hit) {
    fpki_search search;
    (void)trace_mesh(&search, request, FPKI_NEAREST);
    fpki_search_finish(&search, hit);
}

bool fpki_mesh_blocks(const fpki_request *request) {
    fpki_search search;
    return trace_mesh(&search, request, FPKI_ANY);
}

FPKI_INLINE bool trace_target(fpki_search *search, const fpki_target *target, fpki_goal wanted) {
    if (target->mesh == NULL) {
        return fpki_search_convex(search, target);
    }
    const fpki_fine_ray ray = fpki_target_ray(target, search->ray);
    const fpki_float_ray rough = fpki_float_ray_near(ray, &target->mesh->geometry.tree);
    return trace_triangles(search, target, &rough, &ray, wanted);
}

FPKI_NOINLINE bool fpki_trace_target(fpki_search *search, const fpki_target *target) {
    return trace_target(search, target, FPKI_NEAREST);
}

FPKI_INLINE bool trace_object(fpki_search *search, fpki_link link, fpki_goal wanted) {
    fpki_target target;
    if (!fpki_target_object(&target, search->request, fpki_id_slot(link))) {
        return false;
    }
    search->objects++;
    return trace_target(search, &target, wanted);
}

FPKI_INLINE bool trace_scene(fpki_search *search, fpki_goal wanted) {
    const fpki_tree *tree = &search->request->scene->trees[FPKI_PLAIN].tree;
    fpki_stack stack;
    fpki_walk walk;
    fpki_enter_scene(&walk, &stack, search, tree);
    uint32_t node_count = 0;
    fpki_link link = tree->root;
    /* Near objects go first for any hit too: a ray in a crowd is stopped by one of them. */
    while ((link = fpki_walk_to_leaf(&walk, link, &node_count)) != FPKI_NO_LINK) {
        if (trace_object(search, link, wanted)) {
            if (wanted == FPKI_ANY) {
                return true;
            }
            fpki_walk_shorten(&walk, search->range.max);
        }
        link = fpki_walk_pop(&walk);
    }
    search->nodes += node_count;
    return search->found;
}

void fpki_pick_scene(fpki_search *search, fpk_hit *hit) {
    (void)trace_scene(search, FPKI_NEAREST);
    fpki_search_finish(search, hit);
}

bool fpki_scene_blocks(const fpki_request *request) {
    fpki_search search;
    fpki_search_start(&search, request, request->rays);
    return trace_scene(&search, FPKI_ANY);
}

void fpki_trace_each(fpki_search *search, fpki_tree_kind kind, fpki_sink sink) {
    const fpki_tree *tree = &search->request->scene->trees[kind].tree;
    fpki_stack stack;
    fpki_walk walk;
    fpki_enter_scene(&walk, &stack, search, tree);
    fpki_link link = tree->root;
    while ((link = fpki_walk_to_leaf(&walk, link, &search->nodes)) != FPKI_NO_LINK) {
        fpki_target target;
        if (fpki_target_object(&target, search->request, fpki_id_slot(link))) {
            fpki_search alone = {
                .request = search->request, .ray = search->ray, .range = search->range};
            if (fpki_trace_target(&alone, &target)) {
                sink.take(sink.context, &alone);
            }
            search->nodes += alone.nodes;
            search->leaves += alone.leaves;
            search->objects++;
        }
        link = fpki_walk_pop(&walk);
    }
}
