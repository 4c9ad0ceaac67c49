/* Adds, replaces, reads and removes whole objects. Each edit does all that can fail first. */
#include "geometry/convex.h"
#include "scene/mesh_use.h"
#include "scene/object_bounds.h"

enum { LAYER_COUNT = 32 };

/* A checked desc. */
typedef struct draft {
    fpki_aabb bounds;
    fpki_object object;
    fpki_object_details detail;
} draft;

static bool read_shape(const fpk_object_desc *desc, draft *made) {
    switch (desc->shape) {
    case FPK_SHAPE_MESH:
        made->object.mesh = desc->mesh;
        return desc->mesh != NULL;
    case FPK_SHAPE_BOX:
        made->detail.box = desc->box;
        return fpki_box_is_valid(&desc->box);
    case FPK_SHAPE_SPHERE:
        made->detail.sphere = desc->sphere;
        return fpki_sphere_is_valid(desc->sphere.center, desc->sphere.radius);
    case FPK_SHAPE_CAPSULE:
        made->detail.capsule = desc->capsule;
        return fpki_sphere_is_valid(desc->capsule.a, desc->capsule.radius) &&
               fpki_sphere_is_valid(desc->capsule.b, desc->capsule.radius);
    }
    return false;
}

/* `kept` stands for a NULL transform, if it is not NULL itself. */
static fpk_status read_desc(const fpk_object_desc *desc, const fpki_affine *kept, draft *made) {
    if (desc == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    if (!fpki_is_zero(desc->reserved, sizeof desc->reserved / sizeof desc->reserved[0])) {
        return FPK_ERROR_UNSUPPORTED;
    }
    made->object = (fpki_object){.shape = (uint8_t)desc->shape,
                                 .layer = desc->layer,
                                 .priority = desc->priority,
                                 .two_sided = desc->two_sided,
                                 .hidden = desc->hidden};
    made->detail = (fpki_object_details){.user_data = desc->user_data};
    if (desc->layer >= LAYER_COUNT || !read_shape(desc, made)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    fpki_affine_f32 matrix;
    if (desc->transform == NULL && kept != NULL) {
        matrix = fpki_affine_f32_load(kept);
    } else if (!fpki_affine_f32_read(desc->transform, &matrix)) {
        return FPK_ERROR_INVALID_TRANSFORM;
    }
    fpki_affine_f32_store(&matrix, &made->object.transform);
    const fpki_box_sphere local_bounds = fpki_object_local_bounds(&made->object, &made->detail);
    return local_bounds.max_abs_coord <= 1.001F * FPK_MAX_COORDINATE &&
                   fpki_world_bounds(&matrix, &local_bounds, &made->bounds)
               ? FPK_OK
               : FPK_ERROR_TOO_LARGE;
}

static bool reserve_place(fpk_scene *scene, const draft *made) {
    return !fpki_belongs_in_bvh(&made->object) ||
           fpki_dynamic_bvh_reserve(fpki_scene_bvh_for(scene, &made->object), 1);
}

static void leave_tree(fpk_scene *scene, uint32_t slot) {
    if (scene->locations[slot] != FPKI_NO_LOCATION) {
        fpki_dynamic_bvh_remove(fpki_scene_bvh_for(scene, &scene->objects[slot]), slot);
    }
}

/* Writes the draft to a slot, and moves or adds it in its tree. */
static void install(fpk_scene *scene, uint32_t slot, draft *made) {
    made->object.generation = scene->objects[slot].generation;
    scene->objects[slot] = made->object;
    scene->details[slot] = made->detail;
    fpki_dynamic_bvh *bvh = fpki_scene_bvh_for(scene, &made->object);
    if (scene->locations[slot] != FPKI_NO_LOCATION) {
        fpki_dynamic_bvh_move(bvh, slot, made->bounds);
    } else if (fpki_belongs_in_bvh(&made->object)) {
        fpki_dynamic_bvh_add(bvh, made->bounds, fpki_proxy_id(slot, made->object.layer));
    }
    scene->edited = true;
}

static uint32_t take_slot(fpk_scene *scene) {
    uint32_t slot = scene->free_slot;
    if (slot != FPKI_NONE) {
        scene->free_slot = scene->details[slot].next_free;
        scene->objects[slot].generation++;
    } else {
        slot = scene->slot_end++;
        scene->objects[slot].generation = 1;
        scene->locations[slot] = FPKI_NO_LOCATION;
    }
    scene->object_count++;
    return slot;
}

fpk_status fpk_scene_add(fpk_scene *scene, const fpk_object_desc *desc, fpk_object *object) {
    if (object != NULL) {
        *object = 0;
    }
    draft made;
    fpk_status status = scene != NULL ? read_desc(desc, NULL, &made) : FPK_ERROR_INVALID_ARGUMENT;
    status = status == FPK_OK ? fpki_scene_reserve_slot(scene) : status;
    if (status != FPK_OK) {
        return status;
    }
    fpki_subscription *subscription = NULL;
    if (!reserve_place(scene, &made) ||
        !fpki_prepare_subscription(scene, made.object.mesh, &subscription)) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    const uint32_t slot = take_slot(scene);
    install(scene, slot, &made);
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
    leave_tree(scene, slot);
    fpki_release_mesh(scene, slot);
    /* A slot that has used up its generations is never used again, so no handle comes back. */
    if (++scene->objects[slot].generation < UINT32_MAX - 1) {
        scene->details[slot].next_free = scene->free_slot;
        scene->free_slot = slot;
    }
    scene->object_count--;
    scene->edited = true;
    return FPK_OK;
}

fpk_status fpk_scene_set_object(fpk_scene *scene, fpk_object object, const fpk_object_desc *desc) {
    const uint32_t slot = fpki_slot_of(object);
    draft made;
    fpk_status status = fpki_check_handle(scene, object);
    status = status == FPK_OK ? read_desc(desc, &scene->objects[slot].transform, &made) : status;
    if (status != FPK_OK) {
        return status;
    }
    const fpki_object *old = &scene->objects[slot];
    const bool same_mesh = old->mesh != NULL && old->mesh == made.object.mesh;
    fpki_subscription *subscription = NULL;
    if (!reserve_place(scene, &made) ||
        (!same_mesh && !fpki_prepare_subscription(scene, made.object.mesh, &subscription))) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    if (!fpki_belongs_in_bvh(&made.object) || old->layer != made.object.layer ||
        fpki_scene_bvh_for(scene, old) != fpki_scene_bvh_for(scene, &made.object)) {
        leave_tree(scene, slot);
    }
    if (same_mesh) {
        made.detail.instance_link = scene->details[slot].instance_link;
        install(scene, slot, &made);
    } else {
        fpki_release_mesh(scene, slot);
        install(scene, slot, &made);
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
    const fpki_object_details *detail = &scene->details[fpki_slot_of(object)];
    *desc = (fpk_object_desc){.shape = (fpk_shape)stored->shape,
                              .mesh = stored->mesh,
                              .user_data = detail->user_data,
                              .layer = stored->layer,
                              .priority = stored->priority,
                              .two_sided = stored->two_sided,
                              .hidden = stored->hidden};
    if (desc->shape == FPK_SHAPE_BOX) {
        desc->box = detail->box;
    } else if (desc->shape == FPK_SHAPE_SPHERE) {
        desc->sphere = detail->sphere;
    } else if (desc->shape == FPK_SHAPE_CAPSULE) {
        desc->capsule = detail->capsule;
    }
    return FPK_OK;
}

fpk_status fpk_scene_get_transform(const fpk_scene *scene, fpk_object object, float *transform) {
    const fpk_status status =
        transform != NULL ? fpki_check_handle(scene, object) : FPK_ERROR_INVALID_ARGUMENT;
    if (status == FPK_OK) {
        const fpki_affine_f32 matrix =
            fpki_affine_f32_load(&scene->objects[fpki_slot_of(object)].transform);
        memcpy(transform, matrix.columns, sizeof matrix.columns);
        transform[15] = 1;
    }
    return status;
}
