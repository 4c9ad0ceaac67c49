/* One ray at a time, through a mesh or a scene. */
#include "kernels/visit.h"

FPKI_INLINE bool trace_triangles(fpki_search *search, const fpk_mesh *mesh,
                                 const fpki_float_ray *rough, const fpki_local_ray *ray,
                                 uint32_t slot) {
    fpki_visit visit;
    fpki_enter_mesh(&visit, mesh, rough, search->range);
    bool improved = false;
    uint32_t node_count = 0;
    fpki_link link = mesh->geometry.tree.root;
    while ((link = fpki_walk_to_leaf(&visit.walk, link, &node_count)) != FPKI_NO_LINK) {
        const fpki_leaf leaf = fpki_leaf_at(visit.leaves, 3, link);
        const uint32_t lanes = fpki_visit_filter(&visit, leaf);
        search->leaves++;
        if (lanes != 0 && fpki_leaf_confirm(search, ray, leaf, lanes, slot)) {
            improved = true;
            if (search->any_will_do) {
                break;
            }
            fpki_walk_shorten(&visit.walk, search->range.max);
        }
        link = fpki_walk_pop(&visit.walk);
    }
    search->nodes += node_count;
    return improved;
}

void fpki_trace_mesh(fpki_search *search) {
    const fpk_mesh *mesh = search->request->mesh;
    if (fpki_mesh_has_surface(mesh)) {
        const fpki_local_ray ray = fpki_local_ray_from(search->ray);
        const fpki_float_ray rough = fpki_float_ray_of(search->ray, &mesh->geometry.tree);
        (void)trace_triangles(search, mesh, &rough, &ray, 0);
    }
}

bool fpki_trace_shape(fpki_search *search, const fpki_local_ray *ray, uint32_t slot) {
    const fpki_request *request = search->request;
    const fpk_mesh *mesh =
        request->scene != NULL ? request->scene->objects[slot].mesh : request->mesh;
    if (mesh == NULL) {
        return fpki_search_convex(search, ray, slot);
    }
    const fpki_float_ray rough = fpki_float_ray_near(ray, &mesh->geometry.tree);
    return trace_triangles(search, mesh, &rough, ray, slot);
}

FPKI_INLINE bool trace_object(fpki_search *search, uint32_t slot) {
    fpki_inverse inverse;
    if (!fpki_enter_object(search->request, slot, &inverse)) {
        return false;
    }
    const fpki_local_ray ray = fpki_inverse_ray(&inverse, search->ray);
    search->objects++;
    return fpki_trace_shape(search, &ray, slot);
}

void fpki_trace_scene(fpki_search *search) {
    const fpki_tree *tree = &search->request->scene->trees[FPKI_PLAIN].tree;
    fpki_walk walk;
    fpki_enter_scene(&walk, search, tree);
    uint32_t node_count = 0;
    fpki_link link = tree->root;
    while ((link = fpki_walk_to_leaf(&walk, link, &node_count)) != FPKI_NO_LINK) {
        if (trace_object(search, fpki_id_slot(link))) {
            if (search->any_will_do) {
                break;
            }
            fpki_walk_shorten(&walk, search->range.max);
        }
        link = fpki_walk_pop(&walk);
    }
    search->nodes += node_count;
}

void fpki_trace_each(fpki_search *search, fpki_tree_kind kind, fpki_sink sink) {
    const fpki_tree *tree = &search->request->scene->trees[kind].tree;
    fpki_walk walk;
    fpki_enter_scene(&walk, search, tree);
    fpki_link link = tree->root;
    while ((link = fpki_walk_to_leaf(&walk, link, &search->nodes)) != FPKI_NO_LINK) {
        fpki_search alone = {
            .request = search->request, .ray = search->ray, .range = search->range};
        if (trace_object(&alone, fpki_id_slot(link))) {
            sink.take(sink.context, &alone);
        }
        search->nodes += alone.nodes;
        search->leaves += alone.leaves;
        search->objects += alone.objects;
        link = fpki_walk_pop(&walk);
    }
}
