/* Checks and stores objects' new transforms, and leaves their proxies as they are. */
#ifndef FPK_SCENE_STORE_TRANSFORMS_H
#define FPK_SCENE_STORE_TRANSFORMS_H

#include "scene/object_bounds.h"

typedef enum fpki_move_kind { FPKI_MATRICES, FPKI_POSITIONS } fpki_move_kind;

typedef struct fpki_move_list {
    const fpk_object *handles;
    const char *data;
    size_t count, stride;
    fpki_move_kind kind;
} fpki_move_list;

/* Checks an entry, stores its transform, and computes the object's AABB. */
FPKI_INLINE fpk_status fpki_store_transform(fpk_scene *scene, fpk_object handle, const void *data,
                                            fpki_move_kind kind, fpki_aabb *bounds) {
    const fpk_status status = fpki_check_handle(scene, handle);
    if (status != FPK_OK) {
        return status;
    }
    const uint32_t slot = fpki_slot_of(handle);
    fpki_affine_f32 matrix;
    if (kind == FPKI_POSITIONS) {
        matrix = fpki_object_transform_f32(scene, slot);
        matrix.columns[3] = f32x4_load3(data);
    }
    if (kind == FPKI_POSITIONS ? !f32x4_is_finite(matrix.columns[3])
                               : !fpki_affine_f32_read(data, &matrix)) {
        return FPK_ERROR_INVALID_TRANSFORM;
    }
    const fpki_box_sphere local_bounds =
        fpki_object_local_bounds(&scene->objects[slot], &scene->details[slot]);
    if (!fpki_world_bounds(&matrix, &local_bounds, bounds)) {
        return FPK_ERROR_TOO_LARGE;
    }
    fpki_object_set_transform(scene, slot, &matrix);
    return FPK_OK;
}

/* Stores a whole list on the scene's jobs, marks the proxies stale, and returns the first error. */
fpk_status fpki_store_transforms(fpk_scene *scene, const fpki_move_list *list);

#endif
