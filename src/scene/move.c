/* The edits that only move objects, which a frame makes by the thousand. */
#include "bvh/dynamic_bvh.h"
#include "scene/object_bounds.h"

/* A bulk call works in blocks. While it computes one block's bounds, it prefetches their BVH nodes
 * and the next block's objects. */
enum { BLOCK_SIZE = 32 };

typedef enum input_kind { MATRICES, POSITIONS } input_kind;

/* A new AABB that has yet to be written to its BVH. */
typedef struct proxy_move {
    fpki_aabb bounds;
    fpki_dynamic_bvh *bvh;
    uint32_t slot;
} proxy_move;

/* Stores the transform and, if the object has a proxy, appends its new AABB at *end. */
FPKI_INLINE fpk_status set_object_transform(fpk_scene *scene, fpk_object handle, const void *data,
                                            input_kind kind, proxy_move **end) {
    const fpk_status status = fpki_check_handle(scene, handle);
    if (status != FPK_OK) {
        return status;
    }
    const uint32_t slot = fpki_slot_of(handle);
    const fpki_object *object = &scene->objects[slot];
    fpki_affine_f32 matrix;
    if (kind == POSITIONS) {
        matrix = fpki_object_transform_f32(scene, slot);
        matrix.columns[3] = f32x4_load3(data);
    }
    if (kind == POSITIONS ? !f32x4_is_finite(matrix.columns[3])
                          : !fpki_affine_f32_read(data, &matrix)) {
        return FPK_ERROR_INVALID_TRANSFORM;
    }
    const fpki_box_sphere local_bounds = fpki_object_local_bounds(object, &scene->details[slot]);
    fpki_aabb bounds;
    if (!fpki_world_bounds(&matrix, &local_bounds, &bounds)) {
        return FPK_ERROR_TOO_LARGE;
    }
    fpki_object_set_transform(scene, slot, &matrix);
    const fpki_location location = scene->locations[slot];
    if (location != FPKI_NO_LOCATION) {
        fpki_dynamic_bvh *bvh = &scene->bvhs[fpki_object_bvh_kind(object)];
        fpki_dynamic_bvh_prefetch(bvh, location);
        *(*end)++ = (proxy_move){bounds, bvh, slot};
    }
    scene->edited = true;
    return FPK_OK;
}

FPKI_INLINE void prefetch_object(const fpk_scene *scene, fpk_object handle) {
    const uint32_t slot = fpki_slot_of(handle);
    if (slot < scene->slot_end) {
        fpki_prefetch(&scene->objects[slot]);
        fpki_prefetch(&scene->locations[slot]);
    }
}

FPKI_INLINE fpk_status move_objects(fpk_scene *scene, const fpk_object *handles, size_t count,
                                    const void *data, size_t stride, input_kind kind) {
    const size_t size = (kind == POSITIONS ? 3 : 16) * sizeof(float);
    stride = stride != 0 ? stride : size;
    if (count > FPK_MAX_OBJECTS || (count > 0 && stride > PTRDIFF_MAX / count)) {
        return FPK_ERROR_TOO_LARGE;
    }
    if (scene == NULL || stride < size || (count > 0 && (handles == NULL || data == NULL))) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    fpk_status first_error = FPK_OK;
    for (size_t first = 0; first < count; first += BLOCK_SIZE) {
        proxy_move moves[BLOCK_SIZE];
        proxy_move *end = moves;
        for (size_t i = first; i < first + BLOCK_SIZE && i < count; i++) {
            if (i + BLOCK_SIZE < count) {
                prefetch_object(scene, handles[i + BLOCK_SIZE]);
                fpki_prefetch((const char *)data + (i + BLOCK_SIZE) * stride);
            }
            const fpk_status status = set_object_transform(
                scene, handles[i], (const char *)data + i * stride, kind, &end);
            first_error = first_error != FPK_OK ? first_error : status;
        }
        for (const proxy_move *next = moves; next < end; next++) {
            fpki_dynamic_bvh_move(next->bvh, next->slot, next->bounds);
        }
    }
    return first_error;
}

fpk_status fpk_scene_set_transform(fpk_scene *scene, fpk_object object, const float *transform) {
    proxy_move only;
    proxy_move *end = &only;
    const fpk_status status = set_object_transform(scene, object, transform, MATRICES, &end);
    if (end != &only) {
        fpki_dynamic_bvh_move(only.bvh, only.slot, only.bounds);
    }
    return status;
}

fpk_status fpk_scene_set_transforms(fpk_scene *scene, const fpk_object *objects, size_t count,
                                    const float *transforms, size_t stride) {
    return move_objects(scene, objects, count, transforms, stride, MATRICES);
}

fpk_status fpk_scene_set_positions(fpk_scene *scene, const fpk_object *objects, size_t count,
                                   const float *positions, size_t stride) {
    return move_objects(scene, objects, count, positions, stride, POSITIONS);
}
