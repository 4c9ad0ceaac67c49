/* Reads and checks the shape and the transform of an fpk_object_desc, for an object or a probe. */
#ifndef FPK_SCENE_OBJECT_DESC_H
#define FPK_SCENE_OBJECT_DESC_H

#include "geometry/convex.h"
#include "scene/object_bounds.h"

/* Copies a shape that is not a mesh. */
FPKI_INLINE void fpki_copy_desc_shape(const fpk_object_desc *desc, fpki_object_details *details) {
    if (desc->shape == FPK_SHAPE_BOX) {
        details->box = desc->box;
    } else if (desc->shape == FPK_SHAPE_SPHERE) {
        details->sphere = desc->sphere;
    } else if (desc->shape == FPK_SHAPE_CAPSULE) {
        details->capsule = desc->capsule;
    }
}

FPKI_INLINE bool fpki_desc_shape_is_valid(const fpk_object_desc *desc) {
    switch (desc->shape) {
    case FPK_SHAPE_MESH:
        return desc->mesh != NULL;
    case FPK_SHAPE_BOX:
        return fpki_box_is_valid(&desc->box);
    case FPK_SHAPE_SPHERE:
        return fpki_sphere_is_valid(desc->sphere.center, desc->sphere.radius);
    case FPK_SHAPE_CAPSULE:
        return fpki_sphere_is_valid(desc->capsule.a, desc->capsule.radius) &&
               fpki_sphere_is_valid(desc->capsule.b, desc->capsule.radius);
    }
    return false;
}

FPKI_INLINE fpki_box_sphere fpki_desc_local_bounds(const fpk_object_desc *desc) {
    if (desc->shape == FPK_SHAPE_MESH) {
        return desc->mesh->local_bounds;
    }
    fpki_object_details details = {0};
    fpki_copy_desc_shape(desc, &details);
    return fpki_shape_bounds(desc->shape, &details);
}

/* A NULL desc->transform stands for `current`, or for the identity if that is NULL too. */
static inline fpk_status fpki_check_desc_transform(const fpk_object_desc *desc,
                                                   const fpki_affine_f32 *current,
                                                   fpki_affine_f32 *matrix) {
    if (desc->transform == NULL && current != NULL) {
        *matrix = *current;
    } else if (!fpki_affine_f32_read(desc->transform, matrix)) {
        return FPK_ERROR_INVALID_TRANSFORM;
    }
    const fpki_box_sphere local_bounds = fpki_desc_local_bounds(desc);
    fpki_aabb bounds;
    return local_bounds.max_abs_coord <= 1.001F * FPK_MAX_COORDINATE &&
                   fpki_world_bounds(matrix, &local_bounds, &bounds)
               ? FPK_OK
               : FPK_ERROR_TOO_LARGE;
}

#endif
