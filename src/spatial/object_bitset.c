#include "spatial/object_bitset.h"

#include "core/memory.h"
#include "geometry/convex.h"
#include "mesh/lookup.h"
#include "scene/transform.h"

enum { CACHED_MESHES = 64 };

bool fpki_object_bitsets_make(const fpk_scene *scene, fpki_object_bitsets *bitsets) {
    const uint32_t words = scene->slot_end / 64 + 1;
    uint64_t *bits = fpki_allocate(&scene->allocator, words, 2 * sizeof *bits);
    if (bits == NULL) {
        return false;
    }
    memset(bits, 0, 2 * sizeof *bits * words);
    *bitsets = (fpki_object_bitsets){scene, bits, bits + words, words};
    return true;
}

void fpki_object_bitsets_release(fpki_object_bitsets *bitsets) {
    fpki_release(&bitsets->scene->allocator, bitsets->selected, bitsets->word_count,
                 2 * sizeof *bitsets->selected);
}

/* Selection by AABB can include an object that is collapsed or empty, so the listing tests each
 * one. This cache makes that test quick for objects like those before. */
typedef struct geometry_cache {
    f32x4 max_entry, min_area;               /* the thresholds of clearly_keeps_area */
    const fpk_mesh *nonempty[CACHED_MESHES]; /* meshes known to have a primitive, by hash */
} geometry_cache;

/* Sets the thresholds to pass transforms from about 1/32 of this one's size to 16 times it. */
static void set_thresholds_for(const fpki_affine_f32 *transform, geometry_cache *cache) {
    double size = 0x1p-40;
    for (size_t i = 0; i < 3; i++) {
        size = fpki_max(size, f32x4_x(f32x4_max3(f32x4_abs(transform->columns[i]))));
    }
    const float largest = (float)fpki_min(16 * size, 0x1p60);
    cache->max_entry = f32x4_splat(largest);
    cache->min_area = f32x4_splat(0x1p-19F * largest * largest); /* 16 times a product's rounding */
}

/* Returns whether two axes span an area far above its rounding error, so that the object cannot be
 * collapsed. This holds for nearly all objects, and costs half as much as the exact test. */
FPKI_INLINE bool clearly_keeps_area(const fpki_affine_f32 *transform, const geometry_cache *cache) {
    const f32x4 x = transform->columns[0];
    const f32x4 y = transform->columns[1];
    const f32x4 z = transform->columns[2];
    const f32x4 size = f32x4_max(f32x4_max(f32x4_abs(x), f32x4_abs(y)), f32x4_abs(z));
    const f32x4 area = f32x4_sub(f32x4_mul(x, f32x4_yzx(y)), f32x4_mul(f32x4_yzx(x), y));
    return (f32x4_le(size, cache->max_entry) & 7) == 7 &&
           (f32x4_le(cache->min_area, f32x4_abs(area)) & 7) != 0;
}

static bool has_geometry(const fpk_scene *scene, uint32_t slot, geometry_cache *cache) {
    const fpki_object *object = &scene->objects[slot];
    const fpki_affine_f32 transform = fpki_object_transform_f32(scene, slot);
    if (FPKI_UNLIKELY(!clearly_keeps_area(&transform, cache))) {
        if (fpki_object_is_collapsed(scene, slot)) {
            return false;
        }
        set_thresholds_for(&transform, cache);
    }
    const fpk_mesh *mesh = object->mesh;
    if (mesh != NULL) {
        const fpk_mesh **nonempty = &cache->nonempty[fpki_mesh_hash(mesh) % CACHED_MESHES];
        if (FPKI_UNLIKELY(*nonempty != mesh) && fpki_mesh_has_primitives(mesh)) {
            *nonempty = mesh;
        }
        return *nonempty == mesh;
    }
    const fpki_object_details *details = &scene->details[slot];
    if (object->shape == FPK_SHAPE_BOX) {
        return fpki_box_has_area(&details->box);
    }
    return (object->shape == FPK_SHAPE_SPHERE ? details->sphere.radius : details->capsule.radius) >
           0;
}

size_t fpki_object_bitsets_list(fpki_object_bitsets *bitsets, const fpk_query *query,
                                fpk_object *objects, size_t capacity) {
    const fpk_scene *scene = bitsets->scene;
    for (size_t i = 0; i < query->ignore_object_count; i++) {
        if (fpki_check_handle(scene, query->ignore_objects[i]) == FPK_OK) {
            const uint32_t slot = fpki_slot_of(query->ignore_objects[i]);
            bitsets->selected[slot / 64] &= ~((uint64_t)1 << slot % 64);
        }
    }
    geometry_cache cache = {f32x4_splat(-1), f32x4_splat(0), {NULL}};
    size_t count = 0;
    fpki_slot_reader reader = {
        .objects = scene->objects, .words = bitsets->selected, .end = bitsets->word_count};
    for (uint32_t slot = 0; fpki_read_slot(&reader, &slot);) {
        if (has_geometry(scene, slot, &cache) && count++ < capacity) {
            objects[count - 1] = fpki_handle_of(scene, slot);
        }
    }
    return count;
}
