/* The life of a scene: create, grow, commit, destroy. */
#include "core/memory.h"
#include "scene/mesh_use.h"

enum { FIRST_CAPACITY = 16 };

fpk_status fpk_scene_create(const fpk_scene_desc *desc, fpk_scene **scene) {
    static const fpk_scene_desc defaults = {0};
    desc = desc != NULL ? desc : &defaults;
    if (scene == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    *scene = NULL;
    if (!fpki_is_zero(desc->reserved, sizeof desc->reserved / sizeof desc->reserved[0])) {
        return FPK_ERROR_UNSUPPORTED;
    }
    if (!fpki_allocator_is_valid(&desc->allocator)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    fpk_scene *made = fpki_allocate(&desc->allocator, 1, sizeof *made);
    if (made == NULL) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    *made = (fpk_scene){.free_slot = FPKI_NONE, .allocator = desc->allocator};
    for (size_t kind = 0; kind < FPKI_BVH_KINDS; kind++) {
        fpki_dynamic_bvh_init(&made->bvhs[kind], &desc->allocator, &desc->jobs);
    }
    *scene = made;
    return FPK_OK;
}

void fpk_scene_destroy(fpk_scene *scene) {
    if (scene == NULL) {
        return;
    }
    for (uint32_t slot = 0; slot < scene->slot_end; slot++) {
        fpki_release_mesh(scene, slot);
    }
    (void)fpki_apply_mesh_updates(scene); /* no follower is left, so this only frees the watches */
    for (size_t kind = 0; kind < FPKI_BVH_KINDS; kind++) {
        fpki_dynamic_bvh_release(&scene->bvhs[kind]);
    }
    const fpk_allocator allocator = scene->allocator;
    fpki_release(&allocator, scene->objects, scene->slot_capacity, FPKI_SLOT_BYTES);
    fpki_release(&allocator, scene, 1, sizeof *scene);
}

fpk_status fpki_scene_reserve_slot(fpk_scene *scene) {
    const bool has_free_slot = scene->free_slot != FPKI_NONE;
    if (scene->object_count == FPK_MAX_OBJECTS ||
        (!has_free_slot && scene->slot_end == fpki_proxy_slot(UINT32_MAX))) {
        return FPK_ERROR_TOO_LARGE;
    }
    if (has_free_slot || scene->slot_end < scene->slot_capacity) {
        return FPK_OK;
    }
    const uint32_t capacity = scene->slot_end + scene->slot_end / 2 + FIRST_CAPACITY;
    fpki_object *objects = fpki_allocate(&scene->allocator, capacity, FPKI_SLOT_BYTES);
    if (objects == NULL) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    fpki_object_details *details = (fpki_object_details *)(objects + capacity);
    fpki_location *locations = (fpki_location *)(details + capacity);
    if (scene->slot_end > 0) {
        memcpy(objects, scene->objects, scene->slot_end * sizeof *objects);
        memcpy(details, scene->details, scene->slot_end * sizeof *details);
        memcpy(locations, scene->locations, scene->slot_end * sizeof *locations);
    }
    fpki_release(&scene->allocator, scene->objects, scene->slot_capacity, FPKI_SLOT_BYTES);
    scene->objects = objects;
    scene->details = details;
    scene->locations = locations;
    scene->slot_capacity = capacity;
    for (size_t kind = 0; kind < FPKI_BVH_KINDS; kind++) {
        scene->bvhs[kind].locations = locations;
    }
    return FPK_OK;
}

fpk_status fpk_scene_commit(fpk_scene *scene) {
    if (scene == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    const bool needs_rebuild = scene->bvhs[FPKI_MAIN_BVH].rebuild_queue_length +
                                   scene->bvhs[FPKI_OVERLAY_BVH].rebuild_queue_length >
                               0;
    if (!scene->edited && scene->updates.first == NULL && !needs_rebuild) {
        return FPK_OK;
    }
    scene->edited = true; /* until all of it has succeeded */
    const fpk_status status = fpki_apply_mesh_updates(scene);
    if (status != FPK_OK) {
        return status;
    }
    for (size_t kind = 0; kind < FPKI_BVH_KINDS; kind++) {
        if (!fpki_dynamic_bvh_commit(&scene->bvhs[kind])) {
            return FPK_ERROR_OUT_OF_MEMORY;
        }
    }
    scene->edited = false;
    return FPK_OK;
}
