#include "select/marks.h"

#include "base/memory.h"
#include "select/lookup.h"

enum { REMEMBERED_MESHES = 64 };

bool fpki_marks_make(const fpki_stage *stage, fpki_marks *marks) {
    const uint32_t words = stage->scene->slot_end / 64 + 1;
    uint64_t *bits = fpki_allocate(&stage->scene->allocator, words, 2 * sizeof *bits);
    if (bits == NULL) {
        return false;
    }
    memset(bits, 0, 2 * sizeof *bits * words);
    *marks = (fpki_marks){stage, bits, bits + words, words};
    return true;
}

void fpki_marks_release(fpki_marks *marks) {
    fpki_release(&marks->stage->scene->allocator, marks->taken, marks->word_count,
                 2 * sizeof *marks->taken);
}

/* `sound` remembers some of the meshes that have pieces. */
static bool has_geometry(const fpk_scene *scene, uint32_t slot, const fpk_mesh **sound) {
    const fpki_object *object = &scene->objects[slot];
    if (FPKI_RARELY(fpki_object_is_collapsed(object))) {
        return false;
    }
    const fpk_mesh *mesh = object->mesh;
    if (mesh != NULL) {
        sound += fpki_mesh_hash(mesh) % REMEMBERED_MESHES;
        if (FPKI_RARELY(*sound != mesh) && fpki_mesh_has_pieces(mesh)) {
            *sound = mesh;
        }
        return *sound == mesh;
    }
    const fpki_detail *detail = &scene->details[slot];
    if (object->shape == FPK_SHAPE_BOX) {
        return fpki_box_has_pieces(&detail->box);
    }
    return (object->shape == FPK_SHAPE_SPHERE ? detail->sphere.radius : detail->capsule.radius) > 0;
}

size_t fpki_marks_list(fpki_marks *marks, fpk_object *objects, size_t capacity) {
    const fpk_scene *scene = marks->stage->scene;
    const fpk_query *query = marks->stage->query;
    for (size_t i = 0; i < query->ignore_object_count; i++) {
        if (fpki_check_handle(scene, query->ignore_objects[i]) == FPK_OK) {
            const uint32_t slot = fpki_slot_of(query->ignore_objects[i]);
            marks->taken[slot / 64] &= ~((uint64_t)1 << slot % 64);
        }
    }
    const fpk_mesh *sound[REMEMBERED_MESHES] = {NULL};
    size_t count = 0;
    fpki_slot_reader reader = {
        .objects = scene->objects, .words = marks->taken, .end = marks->word_count};
    for (uint32_t slot = 0; fpki_read_slot(&reader, &slot);) {
        if (has_geometry(scene, slot, sound) && count++ < capacity) {
            objects[count - 1] = fpki_handle_of(scene, slot);
        }
    }
    return count;
}
