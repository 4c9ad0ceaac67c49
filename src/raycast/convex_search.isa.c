#include "raycast/convex_search.h"

#include "geometry/chord.h"
#include "geometry/convex.h"

FPKI_INLINE bool offer_end(fpki_ray_search *search, const fpki_ray_instance *instance,
                           const fpki_chord_end *end, bool is_entry) {
    return end->t >= 0 &&
           fpki_search_offer(search, instance, fpki_chord_end_intersection(end, is_entry));
}

/* Spheres come in their thousands, so their test is inlined, and computes the exit only if needed.
 */
FPKI_INLINE bool search_sphere(fpki_ray_search *search, const fpki_ray_instance *instance,
                               const fpki_ray3d *ray, const fpk_sphere *sphere) {
    const fpki_chord chord = fpki_sphere_chord(vec3d_sub(ray->origin, vec3d_from(sphere->center)),
                                               ray->direction, sphere->radius);
    return chord.in.t <= chord.out.t && (offer_end(search, instance, &chord.in, true) ||
                                         offer_end(search, instance, &chord.out, false));
}

static FPKI_NOINLINE bool search_box_or_capsule(fpki_ray_search *search,
                                                const fpki_ray_instance *instance) {
    const fpk_scene *scene = search->request->scene;
    const fpki_object_details *details = &scene->details[instance->slot];
    const fpki_ray3d ray = fpki_ray3d_from(fpki_local_ray(instance, search->ray));
    fpki_intersection intersections[2];
    const uint32_t count = scene->objects[instance->slot].shape == FPK_SHAPE_BOX
                               ? fpki_intersect_box(&ray, &details->box, intersections)
                               : fpki_intersect_capsule(&ray, &details->capsule, intersections);
    for (uint32_t i = 0; i < count; i++) {
        if (fpki_search_offer(search, instance, intersections[i])) {
            return true;
        }
    }
    return false;
}

bool fpki_search_convex(fpki_ray_search *search, const fpki_ray_instance *instance) {
    const fpk_scene *scene = search->request->scene;
    if (scene->objects[instance->slot].shape != FPK_SHAPE_SPHERE) {
        return search_box_or_capsule(search, instance);
    }
    const fpki_ray3d ray =
        fpki_ray3d_from(fpki_ray_to_local(&instance->inverse, fpki_ray_f64_from(search->ray)));
    return search_sphere(search, instance, &ray, &scene->details[instance->slot].sphere);
}
