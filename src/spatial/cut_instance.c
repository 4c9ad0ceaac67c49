#include "spatial/cut_instance.h"

#include "geometry/convex.h"

bool fpki_cut_instance_make(const fpk_scene *scene, const fpk_query *query,
                            const fpki_clip_planes *planes, uint32_t slot, fpki_cut_instance *cut) {
    fpki_instance *instance = &cut->instance;
    if (fpki_query_ignores(query, fpki_handle_of(scene, slot)) ||
        !fpki_instance_make(scene, query, slot, instance) ||
        (instance->object->shape == FPK_SHAPE_BOX && !fpki_box_has_area(&instance->details->box))) {
        return false;
    }
    instance->culls_back_faces = false;
    cut->clip.count = cut->clip.section_count = 0;
    return planes->count == 0 || fpki_clip_planes_to_local(planes, instance, &cut->clip);
}

bool fpki_cut_solid(const fpki_cut_instance *cut, fpki_convex_set *set) {
    const fpki_instance *instance = &cut->instance;
    fpki_solid solid = {.is_box = instance->object->shape == FPK_SHAPE_BOX,
                        .planes = cut->clip.planes,
                        .plane_count = cut->clip.count};
    if (solid.is_box) {
        solid.box = instance->details->box;
    } else {
        solid.capsule = fpki_instance_capsule(instance);
    }
    return fpki_convex_set_of_solid(set, &solid, &instance->transform);
}
