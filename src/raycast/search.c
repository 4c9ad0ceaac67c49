#include "raycast/search.h"

#include "geometry/convex.h"
#include "geometry/triangle.h"

bool fpki_search_accepts(const fpki_ray_search *search, fpki_intersection intersection,
                         uint32_t slot) {
    const fpki_ray_request *request = search->request;
    if (search->found && fpki_intersection_t(&intersection) == search->range.max &&
        (slot != search->slot ? slot > search->slot
                              : intersection.primitive >= search->best.primitive)) {
        return false;
    }
    if (request->query->accept == NULL) {
        return true;
    }
    fpk_hit hit;
    fpki_search_fill_hit(search, &intersection, slot, &hit);
    return request->query->accept(request->query->context, &hit,
                                  (size_t)(search->ray - request->rays));
}

FPKI_INLINE uint32_t intersect_convex(const fpk_scene *scene, uint32_t slot, const fpki_ray3d *ray,
                                      fpki_intersection intersections[2]) {
    const fpki_object_details *details = &scene->details[slot];
    switch (scene->objects[slot].shape) {
    case FPK_SHAPE_BOX:
        return fpki_intersect_box(ray, &details->box, intersections);
    case FPK_SHAPE_SPHERE:
        return fpki_intersect_sphere(ray, &details->sphere, intersections);
    default:
        return fpki_intersect_capsule(ray, &details->capsule, intersections);
    }
}

bool fpki_search_convex(fpki_ray_search *search, const fpki_ray_instance *instance) {
    const fpki_ray3d ray = fpki_ray3d_from(fpki_local_ray(instance, search->ray));
    fpki_intersection intersections[2];
    const uint32_t count =
        intersect_convex(search->request->scene, instance->slot, &ray, intersections);
    for (uint32_t i = 0; i < count; i++) {
        if (fpki_search_offer(search, instance, intersections[i])) {
            return true;
        }
    }
    return false;
}

bool fpki_search_triangle(fpki_ray_search *search, const fpki_ray_instance *instance,
                          fpki_leaf leaf, uint32_t lane) {
    const fpki_ray3d ray = fpki_ray3d_from(fpki_local_ray(instance, search->ray));
    fpk_vec3 corners[3];
    fpki_leaf_triangle(leaf, lane, corners);
    fpki_intersection intersection;
    if (!fpki_intersect_triangle(&ray, corners, search->range.min, &intersection)) {
        return false;
    }
    intersection.primitive = fpki_leaf_primitive_id(leaf, lane);
    return fpki_search_offer(search, instance, intersection);
}
