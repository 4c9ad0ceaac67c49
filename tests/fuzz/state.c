#include "state.h"

#include "scene/validate.h"

#include "support/check.h"
#include "support/vec.h"

/* Bounds may be padded, so the limit on coordinates may be enforced from here up. */
#define NEARLY_TOO_LARGE (FPK_MAX_COORDINATE / 64)

void require_no_fault(const char *fault) {
    require(fault == NULL, fault);
}

uint32_t status_bit(fpk_status status) {
    return 1U << (uint32_t)status;
}

bool check_status(fuzz_state *run, fpk_status status, uint32_t allowed) {
    if (run->memory.failures > run->failures_seen) {
        allowed |= status_bit(FPK_ERROR_OUT_OF_MEMORY);
    }
    run->failures_seen = run->memory.failures;
    require((allowed & status_bit(status)) != 0, fpk_status_string(status));
    return status == FPK_OK;
}

double largest(const void *floats, size_t count) {
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        const float value = ((const float *)floats)[i];
        most = fmax(most, isfinite(value) ? fabsf(value) : INFINITY);
    }
    return most;
}

uint32_t allowed_for_vertices(const geometry *shape) {
    uint32_t allowed = status_bit(FPK_OK);
    for (size_t i = 0; i < 3 * shape->vertex_count; i++) {
        const float value = vec_axis(shape->vertices[i / 3], i % 3);
        if (isfinite(value) && fabsf(value) > FPK_MAX_COORDINATE) {
            allowed |= status_bit(FPK_ERROR_TOO_LARGE);
        }
    }
    for (size_t i = 0; i < shape->index_count; i++) {
        if (shape->indices[i] >= shape->vertex_count) {
            allowed = (allowed & ~status_bit(FPK_OK)) | status_bit(FPK_ERROR_INDEX_OUT_OF_RANGE);
        }
    }
    return allowed;
}

uint32_t allowed_for_object(const tracked_object *object) {
    const fpk_object_desc *desc = &object->desc;
    const fpk_box box = desc->box;
    const double own =
        largest(&box, 6) + 2 * largest(&desc->sphere, 4) + 2 * largest(&desc->capsule, 7);
    const double size = object->geometry != NULL ? object->geometry->bounding_radius : own;
    const double max_abs_coord =
        size * (1 + largest(object->transform.m, 12)) + largest(&object->transform.m[12], 3);
    uint32_t errors = 0;
    if (isinf(own) || desc->sphere.radius < 0 || desc->capsule.radius < 0 ||
        box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z) {
        errors |= status_bit(FPK_ERROR_INVALID_ARGUMENT);
    }
    if (isinf(largest(object->transform.m, 16))) {
        errors |= status_bit(FPK_ERROR_INVALID_TRANSFORM);
    }
    return (errors != 0 ? errors : status_bit(FPK_OK)) |
           (max_abs_coord < NEARLY_TOO_LARGE ? 0 : status_bit(FPK_ERROR_TOO_LARGE));
}

void commit(fuzz_state *run) {
    for (bool done = false; !done;) {
        const fpk_status status = fpk_scene_commit(run->world.scene);
        uint32_t allowed = status_bit(FPK_OK);
        for (size_t i = run->world.count; status == FPK_ERROR_TOO_LARGE && i-- > 0;) {
            const tracked_object *object = &run->world.objects[i];
            if (object->geometry != NULL && allowed_for_object(object) != status_bit(FPK_OK)) {
                allowed |= status_bit(FPK_ERROR_TOO_LARGE);
                check_status(run, tracked_scene_remove(&run->world, i), status_bit(FPK_OK));
            }
        }
        done = check_status(run, status, allowed);
    }
    require_no_fault(fpki_scene_validate(run->world.scene));
}
