/* The edits that only move objects. They are the ones that a frame makes by the thousand. */
#include "scene/placement.h"

/* How many objects ahead a bulk call fetches records; their nodes follow halfway. */
enum { LOOKAHEAD = 16 };

typedef enum payload { MATRICES, POSITIONS } payload;

FPKI_INLINE fpk_status move_object(fpk_scene *scene, fpk_object handle, const void *data,
                                   payload kind) {
    const fpk_status status = fpki_check_handle(scene, handle);
    if (status != FPK_OK) {
        return status;
    }
    const uint32_t slot = fpki_slot_of(handle);
    fpki_object *object = &scene->objects[slot];
    fpki_placement placement;
    if (kind == POSITIONS) {
        placement = fpki_placement_of(&object->transform);
        placement.columns[3] = f32x4_load3(data);
    }
    if (kind == POSITIONS ? !fpki_is_finite(placement.columns[3])
                          : !fpki_placement_read(data, &placement)) {
        return FPK_ERROR_INVALID_TRANSFORM;
    }
    const fpki_extent extent = fpki_extent_of(object, &scene->details[slot]);
    fpki_bounds bounds;
    if (!fpki_world_bounds(&placement, &extent, &bounds)) {
        return FPK_ERROR_TOO_LARGE;
    }
    fpki_placement_store(&placement, &object->transform);
    if (scene->places[slot] != FPKI_NOWHERE) {
        fpki_dynamic_move(fpki_tree_for(scene, object), slot, bounds);
    }
    scene->edited = true;
    return FPK_OK;
}

FPKI_INLINE void prefetch_record(const fpk_scene *scene, fpk_object handle) {
    const uint32_t slot = fpki_slot_of(handle);
    if (slot < scene->slot_end) {
        fpki_prefetch(&scene->objects[slot]);
        fpki_prefetch(&scene->places[slot]);
    }
}

/* It guesses that the object is a plain one. */
FPKI_INLINE void prefetch_node(const fpk_scene *scene, fpk_object handle) {
    const uint32_t slot = fpki_slot_of(handle);
    const fpki_dynamic *tree = &scene->trees[FPKI_PLAIN];
    if (slot < scene->slot_end && scene->places[slot] / FPKI_WIDTH < tree->node_end) {
        const uint32_t node = scene->places[slot] / FPKI_WIDTH;
        for (size_t axis = 0; axis < 3; axis++) {
            fpki_prefetch(tree->nodes[node].node.planes[axis]);
        }
        fpki_prefetch(&tree->states[node]);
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
    for (size_t i = 0; i < count; i++) {
        if (i + LOOKAHEAD < count) {
            prefetch_record(scene, handles[i + LOOKAHEAD]);
            prefetch_node(scene, handles[i + LOOKAHEAD / 2]);
            fpki_prefetch((const char *)data + (i + LOOKAHEAD) * stride);
        }
        const fpk_status status =
            move_object(scene, handles[i], (const char *)data + i * stride, kind);
        first_error = first_error != FPK_OK ? first_error : status;
    }
    return first_error;
}

fpk_status fpk_scene_set_transform(fpk_scene *scene, fpk_object object, const float *transform) {
    return move_object(scene, object, transform, MATRICES);
}

fpk_status fpk_scene_set_transforms(fpk_scene *scene, const fpk_object *objects, size_t count,
                                    const float *transforms, size_t stride) {
    return move_objects(scene, objects, count, transforms, stride, MATRICES);
}

fpk_status fpk_scene_set_positions(fpk_scene *scene, const fpk_object *objects, size_t count,
                                   const float *positions, size_t stride) {
    return move_objects(scene, objects, count, positions, stride, POSITIONS);
}
