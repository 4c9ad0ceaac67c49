#include "spatial/object_bitset.h"

#include "core/memory.h"
#include "geometry/convex.h"
#include "mesh/adjacency.h"

enum { REMEMBERED_MESHES = 64 };

bool fpki_object_bitsets_make(const fpki_select_context *view, fpki_object_bitsets *bitsets) {
    const uint32_t words = view->scene->slot_end / 64 + 1;
    uint64_t *bits = fpki_allocate(&view->scene->allocator, words, 2 * sizeof *bits);
    if (bits == NULL) {
        return false;
    }
    memset(bits, 0, 2 * sizeof *bits * words);
    *bitsets = (fpki_object_bitsets){view, bits, bits + words, words};
    return true;
}

void fpki_object_bitsets_release(fpki_object_bitsets *bitsets) {
    fpki_release(&bitsets->view->scene->allocator, bitsets->selected, bitsets->word_count,
                 2 * sizeof *bitsets->selected);
}

/* What listing has learnt from the objects so far, to check the next ones quickly. */
typedef struct memo {
    f32x4 largest_entry, least_area;          /* of a transform that plainly keeps an area */
    const fpk_mesh *sound[REMEMBERED_MESHES]; /* some of those that have pieces */
} memo;

/* Allows for transforms from about a 32nd of this one's size to 16 times it. */
static void expect_transforms_like(const fpki_affine *transform, memo *known) {
    double size = 0x1p-40;
    for (size_t i = 0; i < 3; i++) {
        size = fpki_max(size, vec3d_max_norm(vec3d_from(transform->axes[i])));
    }
    const float largest = (float)fpki_min(16 * size, 0x1p60);
    known->largest_entry = f32x4_splat(largest);
    known->least_area = f32x4_splat(0x1p-19F * largest * largest);
}

/* Whether two axes span an area that is far above its rounding, so that the object cannot
 * be collapsed. That holds for nearly all, at half the cost of the exact test. */
FPKI_INLINE bool plainly_keeps_area(const fpki_affine *transform, const memo *known) {
    /* Each load runs one float into the next column, in a lane that is not looked at. */
    const char *columns = (const char *)transform;
    const f32x4 x = f32x4_load(columns);
    const f32x4 y = f32x4_load(columns + sizeof(fpk_vec3));
    const f32x4 z = f32x4_load(columns + 2 * sizeof(fpk_vec3));
    const f32x4 size = f32x4_max(f32x4_max(f32x4_abs(x), f32x4_abs(y)), f32x4_abs(z));
    const f32x4 area = f32x4_sub(f32x4_mul(x, f32x4_yzx(y)), f32x4_mul(f32x4_yzx(x), y));
    return (f32x4_le(size, known->largest_entry) & 7) == 7 &&
           (f32x4_le(known->least_area, f32x4_abs(area)) & 7) != 0;
}

static bool has_geometry(const fpk_scene *scene, uint32_t slot, memo *known) {
    const fpki_object *object = &scene->objects[slot];
    if (FPKI_UNLIKELY(!plainly_keeps_area(&object->transform, known))) {
        if (fpki_object_is_collapsed(object)) {
            return false;
        }
        expect_transforms_like(&object->transform, known);
    }
    const fpk_mesh *mesh = object->mesh;
    if (mesh != NULL) {
        const fpk_mesh **sound = &known->sound[fpki_mesh_hash(mesh) % REMEMBERED_MESHES];
        if (FPKI_UNLIKELY(*sound != mesh) && fpki_mesh_has_primitives(mesh)) {
            *sound = mesh;
        }
        return *sound == mesh;
    }
    const fpki_object_details *detail = &scene->details[slot];
    if (object->shape == FPK_SHAPE_BOX) {
        return fpki_box_has_area(&detail->box);
    }
    return (object->shape == FPK_SHAPE_SPHERE ? detail->sphere.radius : detail->capsule.radius) > 0;
}

size_t fpki_object_bitsets_list(fpki_object_bitsets *bitsets, fpk_object *objects,
                                size_t capacity) {
    const fpk_scene *scene = bitsets->view->scene;
    const fpk_query *query = bitsets->view->query;
    for (size_t i = 0; i < query->ignore_object_count; i++) {
        if (fpki_check_handle(scene, query->ignore_objects[i]) == FPK_OK) {
            const uint32_t slot = fpki_slot_of(query->ignore_objects[i]);
            bitsets->selected[slot / 64] &= ~((uint64_t)1 << slot % 64);
        }
    }
    memo known = {f32x4_splat(-1), f32x4_splat(0), {NULL}};
    size_t count = 0;
    fpki_slot_reader reader = {
        .objects = scene->objects, .words = bitsets->selected, .end = bitsets->word_count};
    for (uint32_t slot = 0; fpki_read_slot(&reader, &slot);) {
        if (has_geometry(scene, slot, &known) && count++ < capacity) {
            objects[count - 1] = fpki_handle_of(scene, slot);
        }
    }
    return count;
}
