/* The steps of a trace that single rays, waves and packets share: into a scene, into one of its
 * objects, and into a mesh. */
#ifndef FPK_RAYCAST_VISIT_H
#define FPK_RAYCAST_VISIT_H

#include "raycast/kernels.h"
#include "raycast/leaf_test.h"
#include "raycast/ray_traversal.h"

FPKI_INLINE fpki_ray_f32 fpki_ray_f32_from_world(const fpk_ray *ray, const fpki_bvh *bvh) {
    return fpki_ray_f32_make(f32x4_xyz(f32x4_load(&ray->origin)),
                             f32x4_xyz(f32x4_load(&ray->direction)), fpki_ray_f64_from(ray),
                             bvh->max_abs_coord);
}

FPKI_INLINE fpki_ray_f32 fpki_ray_f32_from_f64(fpki_ray_f64 ray, const fpki_bvh *bvh) {
    return fpki_ray_f32_make(f64x4_round(ray.origin), f64x4_round(ray.direction), ray,
                             bvh->max_abs_coord);
}

FPKI_INLINE void fpki_enter_scene(fpki_ray_traversal *traversal, fpki_ray_stack *stack,
                                  const fpki_ray_search *search, const fpki_bvh *bvh) {
    const fpki_ray_f32 ray = fpki_ray_f32_from_world(search->ray, bvh);
    fpki_ray_traversal_start(traversal, stack,
                             fpki_prefetch_map_of_scene(search->request->scene, bvh), &ray,
                             search->range);
    traversal->ignored_layers = search->request->query->ignore_layers;
}

/* A ray inside one mesh. */
typedef struct fpki_mesh_ray_traversal {
    fpki_shear shear;
    uint32_t along;
    fpki_ray_traversal traversal;
} fpki_mesh_ray_traversal;

FPKI_INLINE void fpki_enter_mesh(fpki_mesh_ray_traversal *visit, fpki_ray_stack *stack,
                                 const fpk_mesh *mesh, const fpki_ray_f32 *ray,
                                 fpki_t_range range) {
    fpki_ray_traversal_start(&visit->traversal, stack, fpki_prefetch_map_of_mesh(mesh), ray, range);
    visit->along = fpki_shear_init(&visit->shear, ray);
}

FPKI_INLINE fpki_leaf fpki_ray_leaf(const fpki_mesh_ray_traversal *visit, fpki_node_ref ref) {
    return fpki_leaf_at(visit->traversal.map.leaves, 3, ref);
}

FPKI_INLINE uint32_t fpki_ray_filter_leaf(const fpki_mesh_ray_traversal *visit, fpki_leaf leaf) {
    fpki_triangle8 triangles;
    fpki_triangle8_load(&triangles, leaf, visit->along);
    return fpki_triangle8_filter(&triangles, &visit->shear);
}

#endif
