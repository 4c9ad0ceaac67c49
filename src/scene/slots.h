/* The pool of a scene's slots.
 *
 * While objects are added in bulk, the arrays grow without a copy: the earlier slots stay in the
 * outgrown arrays, and the commit copies each once, into arrays of the final size. So anything that
 * uses an earlier slot of an uncommitted scene first calls fpki_gather_slots or fpki_slot_view. */
#ifndef FPK_SCENE_SLOTS_H
#define FPK_SCENE_SLOTS_H

#include "core/assert.h"
#include "scene/scene.h"

enum {
    FPKI_SLOT_PREFETCH = 32, /* how far ahead of a new slot the next ones are prefetched */
    FPKI_SLOT_BYTES = sizeof(fpki_object) + sizeof(fpki_object_details) + sizeof(fpki_location)
};

/* Returns false if memory ran out. */
bool fpki_grow_slots(fpk_scene *scene);

/* Makes room for one more object, which may move the arrays. */
FPKI_INLINE fpk_status fpki_reserve_slot(fpk_scene *scene) {
    const bool has_free_slot = scene->free_slot != FPKI_NONE;
    if (scene->object_count == FPK_MAX_OBJECTS ||
        (!has_free_slot && scene->slot_end == fpki_proxy_slot(UINT32_MAX))) {
        return FPK_ERROR_TOO_LARGE;
    }
    return has_free_slot || scene->slot_end < scene->slot_capacity || fpki_grow_slots(scene)
               ? FPK_OK
               : FPK_ERROR_OUT_OF_MEMORY;
}

/* Gathers the slots, and gives back the spare ones after many additions, if memory allows. */
void fpki_trim_slots(fpk_scene *scene);

/* Returns the end of the slots that cannot be given back. The slots must be gathered. */
uint32_t fpki_needed_slot_end(const fpk_scene *scene);

/* Gives the scene new arrays with copies of its slots below `end`, and drops the rest, which must
 * not be needed. The caller frees the old arrays. Returns false, and changes nothing, if memory ran
 * out. */
bool fpki_copy_slots(fpk_scene *scene, uint32_t end, uint32_t capacity);

void fpki_copy_outgrown_slots(fpk_scene *scene);

/* Brings all slots into the scene's present arrays, which cannot fail. The scene may be NULL. */
FPKI_INLINE void fpki_gather_slots(fpk_scene *scene) {
    if (FPKI_UNLIKELY(scene != NULL && scene->outgrown_count > 0)) {
        fpki_copy_outgrown_slots(scene);
    }
}

/* Returns a scene in which that slot can be read: `scene`, which may be NULL, or else `view`. */
const fpk_scene *fpki_slot_view(const fpk_scene *scene, uint32_t slot, fpk_scene *view);

uint64_t fpki_slots_bytes(const fpk_scene *scene);

/* Returns the slot that fpki_allocate_slot will. */
FPKI_INLINE uint32_t fpki_next_slot(const fpk_scene *scene) {
    return scene->free_slot != FPKI_NONE ? scene->free_slot : scene->slot_end;
}

/* Returns a reserved slot, with its new generation set and no proxy. */
FPKI_INLINE uint32_t fpki_allocate_slot(fpk_scene *scene) {
    uint32_t slot = scene->free_slot;
    if (slot != FPKI_NONE) {
        scene->free_slot = scene->details[slot].next_free;
        scene->objects[slot].generation++;
    } else {
        FPKI_ASSERT(scene->slot_end < scene->slot_capacity);
        slot = scene->slot_end++;
        if (slot + FPKI_SLOT_PREFETCH < scene->slot_capacity) {
            fpki_prefetch(&scene->objects[slot + FPKI_SLOT_PREFETCH]);
            fpki_prefetch(&scene->details[slot + FPKI_SLOT_PREFETCH]);
        }
        scene->objects[slot] = (fpki_object){.generation = scene->dropped_generation + 1};
        scene->locations[slot] = FPKI_NO_LOCATION;
    }
    scene->object_count++;
    return slot;
}

void fpki_free_slot(fpk_scene *scene, uint32_t slot);

#endif
