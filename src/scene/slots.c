#include "scene/slots.h"

#include "core/assert.h"
#include "core/jobs.h"
#include "core/memory.h"

enum {
    MIN_SPARE_SLOTS = 16,
    MIN_KEPT_SLOTS = 1024, /* smaller arrays are copied as soon as they are outgrown */
    /* Additions are in bulk once they are this fraction of the slots. The arrays then triple, and
     * the commit trims them. Otherwise they grow by a half, or by a small step if memory is short.
     */
    BULK_DIVISOR = 8,
    GROWTH_DIVISOR = 2,
    SMALL_STEP_DIVISOR = 16,
    TRIMMED_SPARE_DIVISOR = 128,
    /* Growth adds at most this many slots, or as many as a larger scene has. */
    MAX_BULK_GROWTH = 1 << 21
};

/* A slot that has used up its generations is never used again, so no handle is ever reissued. */
#define LAST_GENERATION (UINT32_MAX - 1)
/* A slot that has used half of them is never dropped, so new slots have at least the other half. */
#define MAX_DROPPED_GENERATION (UINT32_MAX / 2)

typedef struct slot_arrays {
    fpki_object *objects;
    fpki_object_details *details;
    fpki_location *locations;
} slot_arrays;

static slot_arrays arrays_in(fpki_object *objects, uint32_t capacity) {
    fpki_object_details *details = (fpki_object_details *)(objects + capacity);
    return (slot_arrays){objects, details, (fpki_location *)(details + capacity)};
}

static void use_arrays(fpk_scene *scene, fpki_object *objects, uint32_t capacity) {
    const slot_arrays arrays = arrays_in(objects, capacity);
    scene->objects = arrays.objects;
    scene->details = arrays.details;
    scene->locations = arrays.locations;
    scene->slot_capacity = capacity;
    for (size_t kind = 0; kind < FPKI_BVH_KINDS; kind++) {
        scene->bvhs[kind].locations = arrays.locations;
    }
}

/* Brings the slots from `first` to `end` into the scene's arrays. */
static void copy_slots(const fpk_scene *scene, slot_arrays from, size_t first, size_t end) {
    const size_t count = end - first;
    const fpki_copy copies[] = {
        {scene->objects + first, from.objects + first, count * sizeof *from.objects},
        {scene->details + first, from.details + first, count * sizeof *from.details},
        {scene->locations + first, from.locations + first, count * sizeof *from.locations}};
    fpki_copy_on_jobs(fpki_scene_jobs(scene), copies, sizeof copies / sizeof copies[0]);
}

/* Each old array is freed as soon as it is copied, so that the next copy can reuse its memory. */
void fpki_copy_outgrown_slots(fpk_scene *scene) {
    for (size_t i = 0, first = 0; i < scene->outgrown_count;
         first = scene->outgrown[i++].capacity) {
        const fpki_outgrown_slots old = scene->outgrown[i];
        copy_slots(scene, arrays_in(old.objects, old.capacity), first,
                   old.capacity < scene->slot_end ? old.capacity : scene->slot_end);
        fpki_release(&scene->allocator, old.objects, old.capacity, FPKI_SLOT_BYTES);
    }
    scene->outgrown_count = 0;
}

/* Switches to new arrays, and leaves the slots in the old ones. */
static bool replace_arrays(fpk_scene *scene, uint32_t capacity) {
    FPKI_ASSERT(scene->outgrown_count < FPKI_MAX_OUTGROWN);
    fpki_object *objects = fpki_allocate(&scene->allocator, capacity, FPKI_SLOT_BYTES);
    if (objects == NULL) {
        return false;
    }
    if (scene->objects != NULL) {
        scene->outgrown[scene->outgrown_count++] =
            (fpki_outgrown_slots){scene->objects, scene->slot_capacity};
    }
    use_arrays(scene, objects, capacity);
    return true;
}

const fpk_scene *fpki_slot_view(const fpk_scene *scene, uint32_t slot, fpk_scene *view) {
    if (scene == NULL || scene->outgrown_count == 0) {
        return scene;
    }
    *view = *scene;
    view->outgrown_count = 0;
    for (uint32_t i = scene->outgrown_count; i-- > 0 && slot < scene->outgrown[i].capacity;) {
        use_arrays(view, scene->outgrown[i].objects, scene->outgrown[i].capacity);
    }
    return view;
}

uint64_t fpki_slots_bytes(const fpk_scene *scene) {
    uint64_t capacity = scene->slot_capacity;
    for (uint32_t i = 0; i < scene->outgrown_count; i++) {
        capacity += scene->outgrown[i].capacity;
    }
    return capacity * FPKI_SLOT_BYTES;
}

static bool is_adding_in_bulk(const fpk_scene *scene) {
    return scene->slot_end - scene->first_new_slot > scene->slot_end / BULK_DIVISOR;
}

static uint32_t growth(const fpk_scene *scene) {
    if (!is_adding_in_bulk(scene)) {
        return scene->slot_end / GROWTH_DIVISOR;
    }
    const uint32_t limit = scene->slot_end > MAX_BULK_GROWTH ? scene->slot_end : MAX_BULK_GROWTH;
    const uint32_t wanted = 2 * (scene->slot_end - scene->first_new_slot);
    return wanted < limit ? wanted : limit;
}

bool fpki_grow_slots(fpk_scene *scene) {
    uint32_t added = growth(scene) + MIN_SPARE_SLOTS;
    if (!replace_arrays(scene, scene->slot_end + added)) {
        /* Memory that is too short for a large step may still do for a small one. */
        fpki_gather_slots(scene);
        added = scene->slot_end / SMALL_STEP_DIVISOR + MIN_SPARE_SLOTS;
        if (!replace_arrays(scene, scene->slot_end + added)) {
            return false;
        }
    }
    /* Outgrown arrays are kept only while they are small beside the new ones. */
    if (added < scene->slot_end || scene->slot_end < MIN_KEPT_SLOTS ||
        scene->outgrown_count == FPKI_MAX_OUTGROWN) {
        fpki_gather_slots(scene);
    }
    return true;
}

void fpki_trim_slots(fpk_scene *scene) {
    const uint32_t capacity =
        scene->slot_end + scene->slot_end / TRIMMED_SPARE_DIVISOR + MIN_SPARE_SLOTS;
    if (is_adding_in_bulk(scene) && capacity < scene->slot_capacity &&
        scene->slot_capacity > scene->reserved_slots) {
        (void)replace_arrays(scene, capacity);
    }
    fpki_gather_slots(scene);
}

static void list_if_reusable(fpk_scene *scene, uint32_t slot) {
    const uint32_t generation = scene->objects[slot].generation;
    if (generation % 2 == 0 && generation < LAST_GENERATION) {
        scene->details[slot].next_free = scene->free_slot;
        scene->free_slot = slot;
    }
}

void fpki_free_slot(fpk_scene *scene, uint32_t slot) {
    FPKI_ASSERT(scene->locations[slot] == FPKI_NO_LOCATION);
    scene->objects[slot].generation++;
    list_if_reusable(scene, slot);
    scene->object_count--;
}

uint32_t fpki_needed_slot_end(const fpk_scene *scene) {
    uint32_t end = scene->slot_end;
    while (end > 0 && scene->objects[end - 1].generation % 2 == 0 &&
           scene->objects[end - 1].generation <= MAX_DROPPED_GENERATION) {
        end--;
    }
    return end;
}

static void drop_slots(fpk_scene *scene, uint32_t end) {
    if (scene->slot_end > scene->former_slot_end) {
        scene->former_slot_end = scene->slot_end;
    }
    while (scene->slot_end > end) {
        const uint32_t generation = scene->objects[--scene->slot_end].generation;
        if (generation > scene->dropped_generation) {
            scene->dropped_generation = generation;
        }
    }
    if (scene->first_new_slot > end) {
        scene->first_new_slot = end;
    }
}

bool fpki_copy_slots(fpk_scene *scene, uint32_t end, uint32_t capacity) {
    FPKI_ASSERT(scene->outgrown_count == 0 && end <= capacity);
    fpki_object *objects = fpki_allocate(&scene->allocator, capacity, FPKI_SLOT_BYTES);
    if (objects == NULL) {
        return false;
    }
    fpki_touch_pages(objects, (size_t)capacity * FPKI_SLOT_BYTES);
    drop_slots(scene, end);
    const slot_arrays from = {scene->objects, scene->details, scene->locations};
    use_arrays(scene, objects, capacity);
    if (end > 0) {
        copy_slots(scene, from, 0, end);
    }
    /* The lowest slots are reused first, so that the highest stay free to be given back. */
    scene->free_slot = FPKI_NONE;
    for (uint32_t slot = end > scene->object_count ? end : 0; slot-- > 0;) {
        list_if_reusable(scene, slot);
    }
    return true;
}
