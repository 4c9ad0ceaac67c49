/* Changes a scene's room for objects. The new arrays are made in a copy of the scene's header,
 * which replaces it only once all have been made, so a failure changes nothing. */
#include "bvh/dynamic_memory.h"
#include "bvh/dynamic_resize.h"
#include "core/memory.h"
#include "scene/shape_class.h"
#include "scene/slots.h"

static uint32_t room_in_bvh(const fpk_scene *scene, size_t kind, uint32_t object_count) {
    return kind == FPKI_MAIN_BVH && object_count >= scene->object_count ? object_count : 0;
}

static bool bvhs_fit(const fpk_scene *scene, uint32_t object_count) {
    bool fit = true;
    for (size_t kind = 0; kind < FPKI_BVH_KINDS; kind++) {
        fit &= fpki_dynamic_bvh_fits(&scene->bvhs[kind], room_in_bvh(scene, kind, object_count));
    }
    return fit;
}

static void release_arrays(fpk_scene *scene, size_t bvh_count) {
    for (size_t kind = 0; kind < bvh_count; kind++) {
        fpki_dynamic_bvh_release(&scene->bvhs[kind]);
    }
    fpki_release(&scene->allocator, scene->objects, scene->slot_capacity, FPKI_SLOT_BYTES);
}

/* A BVH that was fit for queries stays so. */
static bool copy_bvh(fpk_scene *resized, fpki_bvh_kind kind, uint32_t room) {
    fpki_dynamic_bvh *bvh = &resized->bvhs[kind];
    const bool was_committed = bvh->edits == 0;
    return fpki_dynamic_bvh_copy(bvh, room) &&
           (!was_committed || bvh->edits == 0 || fpki_commit_with_shape_classes(resized, kind));
}

static bool resize(fpk_scene *scene, uint32_t slot_end, uint32_t capacity, uint32_t object_count) {
    fpk_scene resized = *scene;
    if (!fpki_copy_slots(&resized, slot_end, capacity)) {
        return false;
    }
    for (fpki_bvh_kind kind = FPKI_MAIN_BVH; kind < FPKI_BVH_KINDS; kind++) {
        if (!copy_bvh(&resized, kind, room_in_bvh(scene, kind, object_count))) {
            release_arrays(&resized, (size_t)kind + 1);
            return false;
        }
    }
    release_arrays(scene, FPKI_BVH_KINDS);
    *scene = resized;
    return true;
}

fpk_status fpk_scene_reserve(fpk_scene *scene, size_t object_count) {
    if (scene == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    if (object_count > FPK_MAX_OBJECTS) {
        return FPK_ERROR_TOO_LARGE;
    }
    fpki_gather_slots(scene);
    const uint32_t count = (uint32_t)object_count;
    const uint32_t slot_end = fpki_needed_slot_end(scene);
    const uint32_t wanted = count > slot_end ? count : slot_end;
    const uint32_t capacity = wanted > 0 ? wanted : scene->slot_capacity > 0; /* no empty block */
    const bool fits = capacity == scene->slot_capacity && bvhs_fit(scene, count);
    if (!fits && !resize(scene, slot_end, capacity, count)) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    scene->reserved_slots = capacity;
    return FPK_OK;
}
