#include "scene/slots.h"

#include "core/assert.h"
#include "core/memory.h"

enum { MIN_CAPACITY = 16 };

fpk_status fpki_reserve_slot(fpk_scene *scene) {
    const bool has_free_slot = scene->free_slot != FPKI_NONE;
    if (scene->object_count == FPK_MAX_OBJECTS ||
        (!has_free_slot && scene->slot_end == fpki_proxy_slot(UINT32_MAX))) {
        return FPK_ERROR_TOO_LARGE;
    }
    if (has_free_slot || scene->slot_end < scene->slot_capacity) {
        return FPK_OK;
    }
    const uint32_t capacity = scene->slot_end + scene->slot_end / 2 + MIN_CAPACITY;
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

uint32_t fpki_allocate_slot(fpk_scene *scene) {
    uint32_t slot = scene->free_slot;
    if (slot != FPKI_NONE) {
        scene->free_slot = scene->details[slot].next_free;
        scene->objects[slot].generation++;
    } else {
        FPKI_ASSERT(scene->slot_end < scene->slot_capacity);
        slot = scene->slot_end++;
        scene->objects[slot].generation = 1;
        scene->locations[slot] = FPKI_NO_LOCATION;
    }
    scene->object_count++;
    return slot;
}

void fpki_free_slot(fpk_scene *scene, uint32_t slot) {
    FPKI_ASSERT(scene->locations[slot] == FPKI_NO_LOCATION);
    /* A slot that has used up its generations is never used again, so no handle is ever reissued.
     */
    if (++scene->objects[slot].generation < UINT32_MAX - 1) {
        scene->details[slot].next_free = scene->free_slot;
        scene->free_slot = slot;
    }
    scene->object_count--;
}
