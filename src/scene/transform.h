/* An object's transform. No other file knows how a scene stores it. */
#ifndef FPK_SCENE_TRANSFORM_H
#define FPK_SCENE_TRANSFORM_H

#include "scene/scene.h"

FPKI_INLINE void fpki_object_set_transform(fpk_scene *scene, uint32_t slot,
                                           const fpki_affine_f32 *transform) {
    fpki_affine_f32_store(transform, &scene->objects[slot].stored_transform);
}

/* The last lane of each column is 0. */
FPKI_INLINE fpki_affine_f32 fpki_object_transform_f32(const fpk_scene *scene, uint32_t slot) {
    return fpki_affine_f32_load(&scene->objects[slot].stored_transform);
}

/* For SIMD code that transposes the transforms of eight objects. */
FPKI_INLINE const fpki_affine *fpki_object_packed_transform(const fpk_scene *scene, size_t slot) {
    return &scene->objects[slot].stored_transform;
}

FPKI_INLINE fpki_affine_f64 fpki_object_transform_f64(const fpk_scene *scene, uint32_t slot) {
    return fpki_affine_f64_load(&scene->objects[slot].stored_transform);
}

/* Returns false if the transform collapses the object to a line or a point. The inverse is computed
 * on each use, which is cheaper than loading a second cache line, and spares moves the work. */
FPKI_INLINE bool fpki_object_inverse(const fpk_scene *scene, uint32_t slot, fpki_inverse *inverse) {
    return fpki_affine_invert(&scene->objects[slot].stored_transform, inverse);
}

/* Returns whether the transform leaves a surface no area. Lines and points have none to lose. */
FPKI_INLINE bool fpki_object_is_collapsed(const fpk_scene *scene, uint32_t slot) {
    fpki_inverse inverse;
    return !fpki_object_inverse(scene, slot, &inverse) &&
           fpki_object_corner_count(&scene->objects[slot]) == 3;
}

#endif
