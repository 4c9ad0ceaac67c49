/* Adds, replaces, reads and removes whole objects. Each edit first does everything that can fail,
 * so a failure changes nothing. */
#include "bvh/dynamic_bvh.h"
#include "core/reserved.h"
#include "geometry/convex.h"
#include "scene/mesh_use.h"
#include "scene/object_bounds.h"
#include "scene/slots.h"

enum { LAYER_COUNT = 32 };

/* An fpk_object_desc that has been validated, and converted to the scene's form. */
typedef struct parsed_object {
    fpki_aabb bounds;
    fpki_affine_f32 matrix;
    fpki_object object;
    fpki_object_details details;
} parsed_object;

static bool read_shape(const fpk_object_desc *desc, parsed_object *parsed) {
    switch (desc->shape) {
    case FPK_SHAPE_MESH:
        parsed->object.mesh = desc->mesh;
        return desc->mesh != NULL;
    case FPK_SHAPE_BOX:
        parsed->details.box = desc->box;
        return fpki_box_is_valid(&desc->box);
    case FPK_SHAPE_SPHERE:
        parsed->details.sphere = desc->sphere;
        return fpki_sphere_is_valid(desc->sphere.center, desc->sphere.radius);
    case FPK_SHAPE_CAPSULE:
        parsed->details.capsule = desc->capsule;
        return fpki_sphere_is_valid(desc->capsule.a, desc->capsule.radius) &&
               fpki_sphere_is_valid(desc->capsule.b, desc->capsule.radius);
    }
    return false;
}

/* A NULL desc->transform stands for `current`, or for the identity if that is NULL too. */
static fpk_status read_desc(const fpk_object_desc *desc, const fpki_affine_f32 *current,
                            parsed_object *parsed) {
    if (desc == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    if (!fpki_is_zero(desc->reserved, sizeof desc->reserved / sizeof desc->reserved[0])) {
        return FPK_ERROR_UNSUPPORTED;
    }
    parsed->object = (fpki_object){.shape = (uint8_t)desc->shape,
                                   .layer = desc->layer,
                                   .priority = desc->priority,
                                   .two_sided = desc->two_sided,
                                   .hidden = desc->hidden};
    parsed->details = (fpki_object_details){.user_data = desc->user_data};
    if (desc->layer >= LAYER_COUNT || !read_shape(desc, parsed)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    if (desc->transform == NULL && current != NULL) {
        parsed->matrix = *current;
    } else if (!fpki_affine_f32_read(desc->transform, &parsed->matrix)) {
        return FPK_ERROR_INVALID_TRANSFORM;
    }
    const fpki_box_sphere local_bounds =
        fpki_object_local_bounds(&parsed->object, &parsed->details);
    return local_bounds.max_abs_coord <= 1.001F * FPK_MAX_COORDINATE &&
                   fpki_world_bounds(&parsed->matrix, &local_bounds, &parsed->bounds)
               ? FPK_OK
               : FPK_ERROR_TOO_LARGE;
}

static bool reserve_proxy(fpk_scene *scene, const parsed_object *parsed) {
    return !fpki_belongs_in_bvh(&parsed->object) ||
           fpki_reserve_pending(&scene->bvhs[fpki_object_bvh_kind(&parsed->object)], 1);
}

static void remove_proxy(fpk_scene *scene, uint32_t slot) {
    if (scene->locations[slot] != FPKI_NO_LOCATION) {
        fpki_dynamic_bvh_remove(&scene->bvhs[fpki_object_bvh_kind(&scene->objects[slot])], slot);
    }
}

/* Writes the object to a slot, and moves or adds its proxy. */
static void store_object(fpk_scene *scene, uint32_t slot, parsed_object *parsed) {
    parsed->object.generation = scene->objects[slot].generation;
    scene->objects[slot] = parsed->object;
    scene->details[slot] = parsed->details;
    fpki_object_set_transform(scene, slot, &parsed->matrix);
    fpki_dynamic_bvh *bvh = &scene->bvhs[fpki_object_bvh_kind(&parsed->object)];
    if (scene->locations[slot] != FPKI_NO_LOCATION) {
        fpki_dynamic_bvh_move(bvh, slot, parsed->bounds);
    } else if (fpki_belongs_in_bvh(&parsed->object)) {
        fpki_dynamic_bvh_add(bvh, parsed->bounds, fpki_proxy_id(slot, parsed->object.layer));
    }
    scene->edited = true;
}

fpk_status fpk_scene_add(fpk_scene *scene, const fpk_object_desc *desc, fpk_object *object) {
    if (object != NULL) {
        *object = 0;
    }
    parsed_object parsed;
    fpk_status status = scene != NULL ? read_desc(desc, NULL, &parsed) : FPK_ERROR_INVALID_ARGUMENT;
    status = status == FPK_OK ? fpki_reserve_slot(scene) : status;
    if (status != FPK_OK) {
        return status;
    }
    fpki_subscription *subscription = NULL;
    if (!reserve_proxy(scene, &parsed) ||
        !fpki_prepare_subscription(scene, parsed.object.mesh, &subscription)) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    const uint32_t slot = fpki_allocate_slot(scene);
    store_object(scene, slot, &parsed);
    fpki_retain_mesh(scene, slot, subscription);
    if (object != NULL) {
        *object = fpki_handle_of(scene, slot);
    }
    return FPK_OK;
}

fpk_status fpk_scene_remove(fpk_scene *scene, fpk_object object) {
    const fpk_status status = fpki_check_handle(scene, object);
    if (status != FPK_OK) {
        return status;
    }
    const uint32_t slot = fpki_slot_of(object);
    remove_proxy(scene, slot);
    fpki_release_mesh(scene, slot);
    fpki_free_slot(scene, slot);
    scene->edited = true;
    return FPK_OK;
}

fpk_status fpk_scene_set_object(fpk_scene *scene, fpk_object object, const fpk_object_desc *desc) {
    const uint32_t slot = fpki_slot_of(object);
    parsed_object parsed;
    fpk_status status = fpki_check_handle(scene, object);
    if (status == FPK_OK) {
        const fpki_affine_f32 current = fpki_object_transform_f32(scene, slot);
        status = read_desc(desc, &current, &parsed);
    }
    if (status != FPK_OK) {
        return status;
    }
    const fpki_object *old = &scene->objects[slot];
    const bool same_mesh = old->mesh != NULL && old->mesh == parsed.object.mesh;
    fpki_subscription *subscription = NULL;
    if (!reserve_proxy(scene, &parsed) ||
        (!same_mesh && !fpki_prepare_subscription(scene, parsed.object.mesh, &subscription))) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    if (!fpki_belongs_in_bvh(&parsed.object) || old->layer != parsed.object.layer ||
        fpki_object_bvh_kind(old) != fpki_object_bvh_kind(&parsed.object)) {
        remove_proxy(scene, slot);
    }
    if (same_mesh) {
        parsed.details.instance_link = scene->details[slot].instance_link;
        store_object(scene, slot, &parsed);
    } else {
        fpki_release_mesh(scene, slot);
        store_object(scene, slot, &parsed);
        fpki_retain_mesh(scene, slot, subscription);
    }
    return FPK_OK;
}

fpk_status fpk_scene_get_object(const fpk_scene *scene, fpk_object object, fpk_object_desc *desc) {
    if (desc == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    const fpk_status status = fpki_check_handle(scene, object);
    if (status != FPK_OK) {
        return status;
    }
    const fpki_object *stored = &scene->objects[fpki_slot_of(object)];
    const fpki_object_details *details = &scene->details[fpki_slot_of(object)];
    *desc = (fpk_object_desc){.shape = (fpk_shape)stored->shape,
                              .mesh = stored->mesh,
                              .user_data = details->user_data,
                              .layer = stored->layer,
                              .priority = stored->priority,
                              .two_sided = stored->two_sided,
                              .hidden = stored->hidden};
    if (desc->shape == FPK_SHAPE_BOX) {
        desc->box = details->box;
    } else if (desc->shape == FPK_SHAPE_SPHERE) {
        desc->sphere = details->sphere;
    } else if (desc->shape == FPK_SHAPE_CAPSULE) {
        desc->capsule = details->capsule;
    }
    return FPK_OK;
}

fpk_status fpk_scene_get_transform(const fpk_scene *scene, fpk_object object, float *transform) {
    const fpk_status status =
        transform != NULL ? fpki_check_handle(scene, object) : FPK_ERROR_INVALID_ARGUMENT;
    if (status == FPK_OK) {
        const fpki_affine_f32 matrix = fpki_object_transform_f32(scene, fpki_slot_of(object));
        memcpy(transform, matrix.columns, sizeof matrix.columns);
        transform[15] = 1;
    }
    return status;
}
