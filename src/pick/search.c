#include "pick/search.h"

#include "shapes/convex.h"

bool fpki_search_accepts(const fpki_search *search, const fpki_crossing *crossing, uint32_t slot) {
    const fpki_request *request = search->request;
    fpk_hit hit;
    fpki_search_describe(search, crossing, slot, &hit);
    return request->query->accept(request->query->context, &hit,
                                  (size_t)(search->ray - request->rays));
}

static uint32_t cross_convex(const fpk_scene *scene, uint32_t slot, const fpki_local_ray *ray,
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

bool fpki_search_convex(fpki_search *search, const fpki_local_ray *ray, uint32_t slot) {
    fpki_crossing crossings[2];
    const uint32_t count = cross_convex(search->request->scene, slot, ray, crossings);
    const bool front_only = fpki_culls_back_of(search->request, slot);
    for (uint32_t i = 0; i < count; i++) {
        if (fpki_search_offer(search, &crossings[i], slot, front_only)) {
            return true;
        }
    }
    return false;
}
