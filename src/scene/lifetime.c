/* Creates, commits and destroys scenes. */
#include "bvh/dynamic_bvh.h"
#include "core/memory.h"
#include "core/reserved.h"
#include "scene/mesh_use.h"
#include "scene/proxies.h"
#include "scene/shape_class.h"
#include "scene/slots.h"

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
    fpk_scene *created = fpki_allocate(&desc->allocator, 1, sizeof *created);
    if (created == NULL) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    *created = (fpk_scene){.free_slot = FPKI_NONE, .allocator = desc->allocator};
    for (size_t kind = 0; kind < FPKI_BVH_KINDS; kind++) {
        fpki_dynamic_bvh_init(&created->bvhs[kind], &desc->allocator, &desc->jobs);
    }
    *scene = created;
    return FPK_OK;
}

void fpk_scene_destroy(fpk_scene *scene) {
    if (scene == NULL) {
        return;
    }
    fpki_gather_slots(scene);
    for (uint32_t slot = 0; slot < scene->slot_end; slot++) {
        fpki_release_mesh(scene, slot);
    }
    /* No instance is left, so this only frees the subscriptions. */
    (void)fpki_apply_mesh_updates(scene);
    for (size_t kind = 0; kind < FPKI_BVH_KINDS; kind++) {
        fpki_dynamic_bvh_release(&scene->bvhs[kind]);
    }
    const fpk_allocator allocator = scene->allocator;
    fpki_release(&allocator, scene->objects, scene->slot_capacity, FPKI_SLOT_BYTES);
    fpki_release(&allocator, scene, 1, sizeof *scene);
}

fpk_status fpk_scene_commit(fpk_scene *scene) {
    if (scene == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    /* With no edits, a commit only goes on with repairs. Those leave the scene committed even if
     * they fail. */
    if (scene->updates.first != NULL) {
        scene->edited = true;
    }
    fpki_trim_slots(scene);
    const fpk_status status = fpki_apply_mesh_updates(scene);
    if (status != FPK_OK) {
        return status;
    }
    if (!fpki_apply_deferred_edits(scene)) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    const bool had_edits = scene->edited;
    bool succeeded = true;
    scene->edited = false;
    for (size_t kind = 0; kind < FPKI_BVH_KINDS; kind++) {
        succeeded &= fpki_commit_with_shape_classes(scene, (fpki_bvh_kind)kind);
        scene->edited |= scene->bvhs[kind].edits > 0;
    }
    /* Edits that were all applied are a success, even if the other BVH's repair had to wait. */
    return succeeded || (had_edits && !scene->edited) ? FPK_OK : FPK_ERROR_OUT_OF_MEMORY;
}
