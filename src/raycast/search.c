#include "raycast/search.h"

#include "geometry/convex.h"
#include "geometry/triangle.h"

bool fpki_search_admits(const fpki_search *search, fpki_crossing crossing, uint32_t slot) {
    const fpki_request *request = search->request;
    if (search->found && fpki_crossing_t(&crossing) == search->range.max &&
        (slot != search->slot ? slot > search->slot
                              : crossing.primitive >= search->best.primitive)) {
        return false;
    }
    if (request->query->accept == NULL) {
        return true;
    }
    fpk_hit hit;
    fpki_search_describe(search, &crossing, slot, &hit);
    return request->query->accept(request->query->context, &hit,
                                  (size_t)(search->ray - request->rays));
}

FPKI_INLINE uint32_t cross_convex(const fpk_scene *scene, uint32_t slot, const fpki_local_ray *ray,
                                  fpki_crossing crossings[2]) {
    const fpki_detail *detail = &scene->details[slot];
    switch (scene->objects[slot].shape) {
    case FPK_SHAPE_BOX:
        return fpki_cross_box(ray, &detail->box, crossings);
    case FPK_SHAPE_SPHERE:
        return fpki_cross_sphere(ray, &detail->sphere, crossings);
    default:
        return fpki_cross_capsule(ray, &detail->capsule, crossings);
    }
}

bool fpki_search_convex(fpki_search *search, const fpki_target *target) {
    const fpki_local_ray ray = fpki_local_ray_from(fpki_target_ray(target, search->ray));
    fpki_crossing crossings[2];
    const uint32_t count = cross_convex(search->request->scene, target->slot, &ray, crossings);
    for (uint32_t i = 0; i < count; i++) {
        if (fpki_search_offer(search, target, crossings[i])) {
            return true;
        }
    }
    return false;
}

bool fpki_search_triangle(fpki_search *search, const fpki_target *target, fpki_leaf leaf,
                          uint32_t lane) {
    const fpki_local_ray ray = fpki_local_ray_from(fpki_target_ray(target, search->ray));
    fpk_vec3 corners[3];
    fpki_leaf_triangle(leaf, lane, corners);
    fpki_crossing crossing;
    if (!fpki_cross_triangle(&ray, corners, search->range.min, &crossing)) {
        return false;
    }
    crossing.primitive = fpki_leaf_primitive(leaf, 3, lane);
    return fpki_search_offer(search, target, crossing);
}
