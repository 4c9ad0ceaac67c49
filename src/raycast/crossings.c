#include "raycast/crossings.h"

#include "geometry/convex.h"
#include "geometry/triangle.h"
#include "raycast/kernels.h"

typedef struct crossing_search {
    const fpki_ray_instance *instance;
    fpki_ray3d local_ray;
    fpki_t_range range;
    fpki_crossing_visitor *visit;
    void *context;
} crossing_search;

static void offer(const crossing_search *search, fpki_intersection *crossing) {
    if (fpki_range_contains(search->range, fpki_intersection_t(crossing))) {
        fpki_apply_winding(search->instance, crossing);
        search->visit(search->context, crossing);
    }
}

static void test_triangle(void *context, const fpk_vec3 corners[3], uint32_t primitive) {
    const crossing_search *search = context;
    fpki_intersection crossing;
    if (fpki_cross_triangle(&search->local_ray, corners, search->range.min, &crossing)) {
        crossing.primitive = primitive;
        offer(search, &crossing);
    }
}

static uint32_t intersect_convex(const fpk_scene *scene, uint32_t slot, const fpki_ray3d *ray,
                                 fpki_intersection crossings[2]) {
    const fpki_object_details *details = &scene->details[slot];
    switch (scene->objects[slot].shape) {
    case FPK_SHAPE_BOX:
        return fpki_intersect_box(ray, &details->box, crossings);
    case FPK_SHAPE_SPHERE:
        return fpki_intersect_sphere(ray, &details->sphere, crossings);
    default:
        return fpki_intersect_capsule(ray, &details->capsule, crossings);
    }
}

void fpki_visit_crossings(const fpki_ray_search *search, const fpki_ray_instance *instance,
                          fpki_crossing_visitor *visit, void *context) {
    crossing_search state = {instance, fpki_ray3d_from(fpki_local_ray(instance, search->ray)),
                             search->range, visit, context};
    if (instance->mesh != NULL) {
        fpki_ray_kernels_in_use()->each_triangle(search, instance, test_triangle, &state);
        return;
    }
    fpki_intersection crossings[2];
    const uint32_t count =
        intersect_convex(search->request->scene, instance->slot, &state.local_ray, crossings);
    for (uint32_t i = 0; i < count; i++) {
        offer(&state, &crossings[i]);
    }
}
