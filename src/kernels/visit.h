/* The steps of a trace that single rays, waves and packets share: into a scene, into one of its
 * objects, and into a mesh. */
#ifndef FPK_KERNELS_VISIT_H
#define FPK_KERNELS_VISIT_H

#include "kernels/kernels.h"
#include "kernels/leaf.h"
#include "kernels/walk.h"

FPKI_INLINE fpki_float_ray fpki_float_ray_of(const fpk_ray *ray, const fpki_tree *tree) {
    const fpki_local_ray exact = fpki_local_ray_from(ray);
    return fpki_float_ray_make(f32x4_xyz(f32x4_load(&ray->origin)),
                               f32x4_xyz(f32x4_load(&ray->direction)), &exact, tree->reach);
}

FPKI_INLINE fpki_float_ray fpki_float_ray_near(const fpki_local_ray *ray, const fpki_tree *tree) {
    return fpki_float_ray_make(fpki_round_to_floats(ray->origin),
                               fpki_round_to_floats(ray->direction), ray, tree->reach);
}

FPKI_INLINE void fpki_enter_scene(fpki_walk *walk, const fpki_search *search,
                                  const fpki_tree *tree) {
    const fpki_float_ray ray = fpki_float_ray_of(search->ray, tree);
    fpki_walk_start(walk, tree, &ray, search->range, search->request->query->ignore_layers);
}

/* False if no ray of the request can hit the object. */
FPKI_INLINE bool fpki_enter_object(const fpki_request *request, uint32_t slot,
                                   fpki_inverse *inverse) {
    const fpki_object *object = &request->scene->objects[slot];
    if (FPKI_RARELY(request->query->ignore_object_count > 0) &&
        fpki_query_ignores(request->query, fpki_handle_of(request->scene, slot))) {
        return false;
    }
    return (object->mesh == NULL || fpki_mesh_has_surface(object->mesh)) &&
           fpki_affine_invert(&object->transform, inverse);
}

/* A ray inside one mesh. */
typedef struct fpki_visit {
    const float *leaves;
    fpki_shear shear;
    uint32_t along;
    fpki_walk walk;
} fpki_visit;

FPKI_INLINE void fpki_enter_mesh(fpki_visit *visit, const fpk_mesh *mesh, const fpki_float_ray *ray,
                                 fpki_range range) {
    fpki_walk_start(&visit->walk, &mesh->geometry.tree, ray, range, 0);
    visit->along = fpki_shear_init(&visit->shear, ray);
    visit->leaves = mesh->geometry.leaves;
}

FPKI_INLINE uint32_t fpki_visit_filter(const fpki_visit *visit, fpki_leaf leaf) {
    fpki_triangles triangles;
    fpki_triangles_load(&triangles, leaf, visit->along);
    return fpki_triangles_filter(&triangles, &visit->shear);
}

#endif
