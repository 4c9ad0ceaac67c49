/* The steps of a trace that single rays, waves and packets share: into a scene, into one of its
 * objects, and into a mesh. */
#ifndef FPK_RAYCAST_VISIT_H
#define FPK_RAYCAST_VISIT_H

#include "raycast/kernels.h"
#include "raycast/leaf_test.h"
#include "raycast/ray_traversal.h"

FPKI_INLINE fpki_float_ray fpki_float_ray_of(const fpk_ray *ray, const fpki_tree *tree) {
    return fpki_float_ray_make(f32x4_xyz(f32x4_load(&ray->origin)),
                               f32x4_xyz(f32x4_load(&ray->direction)), fpki_fine_ray_from(ray),
                               tree->reach);
}

FPKI_INLINE fpki_float_ray fpki_float_ray_near(fpki_fine_ray ray, const fpki_tree *tree) {
    return fpki_float_ray_make(f64x4_round(ray.origin), f64x4_round(ray.direction), ray,
                               tree->reach);
}

FPKI_INLINE void fpki_enter_scene(fpki_walk *walk, fpki_stack *stack, const fpki_search *search,
                                  const fpki_tree *tree) {
    const fpki_float_ray ray = fpki_float_ray_of(search->ray, tree);
    fpki_walk_start(walk, stack, fpki_map_of_scene(search->request->scene, tree), &ray,
                    search->range);
    walk->ignored_layers = search->request->query->ignore_layers;
}

/* A ray inside one mesh. */
typedef struct fpki_visit {
    fpki_shear shear;
    uint32_t along;
    fpki_walk walk;
} fpki_visit;

FPKI_INLINE void fpki_enter_mesh(fpki_visit *visit, fpki_stack *stack, const fpk_mesh *mesh,
                                 const fpki_float_ray *ray, fpki_range range) {
    fpki_walk_start(&visit->walk, stack, fpki_map_of_mesh(mesh), ray, range);
    visit->along = fpki_shear_init(&visit->shear, ray);
}

FPKI_INLINE fpki_leaf fpki_visit_leaf(const fpki_visit *visit, fpki_link link) {
    return fpki_leaf_at(visit->walk.map.leaves, 3, link);
}

FPKI_INLINE uint32_t fpki_visit_filter(const fpki_visit *visit, fpki_leaf leaf) {
    fpki_triangles triangles;
    fpki_triangles_load(&triangles, leaf, visit->along);
    return fpki_triangles_filter(&triangles, &visit->shear);
}

#endif
