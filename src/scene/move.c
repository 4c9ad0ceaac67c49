/* The edits that only move objects. They are the ones that a frame makes by the thousand. */
#include "scene/object_bounds.h"

/* A bulk call works in blocks. While it places one block's objects, their nodes and the next
 * block's records are fetched. */
enum { BLOCK_SIZE = 32 };

typedef enum payload { MATRICES, POSITIONS } payload;

/* An object whose tree has yet to hear of its move. */
typedef struct move {
    fpki_aabb bounds;
    fpki_dynamic_bvh *bvh;
    uint32_t slot;
} move;

/* Stores the transform, and adds to the moves if the object is in a tree. */
FPKI_INLINE fpk_status place_object(fpk_scene *scene, fpk_object handle, const void *data,
                                    payload kind, move **end) {
    const fpk_status status = fpki_check_handle(scene, handle);
    if (status != FPK_OK) {
        return status;
    }
    const uint32_t slot = fpki_slot_of(handle);
    fpki_object *object = &scene->objects[slot];
    fpki_affine_f32 matrix;
    if (kind == POSITIONS) {
        matrix = fpki_affine_f32_load(&object->transform);
        matrix.columns[3] = f32x4_load3(data);
    }
    if (kind == POSITIONS ? !fpki_is_finite(matrix.columns[3])
                          : !fpki_affine_f32_read(data, &matrix)) {
        return FPK_ERROR_INVALID_TRANSFORM;
    }
    const fpki_box_sphere local_bounds = fpki_object_local_bounds(object, &scene->details[slot]);
    fpki_aabb bounds;
    if (!fpki_world_bounds(&matrix, &local_bounds, &bounds)) {
        return FPK_ERROR_TOO_LARGE;
    }
    fpki_affine_f32_store(&matrix, &object->transform);
    const fpki_location place = scene->locations[slot];
    if (place != FPKI_NO_LOCATION) {
        fpki_dynamic_bvh *bvh = fpki_scene_bvh_for(scene, object);
        fpki_dynamic_bvh_prefetch(bvh, place);
        *(*end)++ = (move){bounds, bvh, slot};
    }
    scene->edited = true;
    return FPK_OK;
}

FPKI_INLINE void prefetch_record(const fpk_scene *scene, fpk_object handle) {
    const uint32_t slot = fpki_slot_of(handle);
    if (slot < scene->slot_end) {
        fpki_prefetch(&scene->objects[slot]);
        fpki_prefetch(&scene->locations[slot]);
    }
}

FPKI_INLINE fpk_status move_objects(fpk_scene *scene, const fpk_object *handles, size_t count,
                                    const void *data, size_t stride, payload kind) {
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
        move moves[BLOCK_SIZE];
        move *end = moves;
        for (size_t i = first; i < first + BLOCK_SIZE && i < count; i++) {
            if (i + BLOCK_SIZE < count) {
                prefetch_record(scene, handles[i + BLOCK_SIZE]);
                fpki_prefetch((const char *)data + (i + BLOCK_SIZE) * stride);
            }
            const fpk_status status =
                place_object(scene, handles[i], (const char *)data + i * stride, kind, &end);
            first_error = first_error != FPK_OK ? first_error : status;
        }
        for (const move *next = moves; next < end; next++) {
            fpki_dynamic_bvh_move(next->bvh, next->slot, next->bounds);
        }
    }
    return first_error;
}

fpk_status fpk_scene_set_transform(fpk_scene *scene, fpk_object object, const float *transform) {
    move only;
    move *end = &only;
    const fpk_status status = place_object(scene, object, transform, MATRICES, &end);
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
