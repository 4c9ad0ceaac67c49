/* Reads the caller's matrices, and bounds a shape under one. */
#ifndef FPK_SCENE_OBJECT_BOUNDS_H
#define FPK_SCENE_OBJECT_BOUNDS_H

#include "scene/scene.h"

/* An affine transform in vectors: three axes and the translation. The last lanes mean nothing. */
typedef struct fpki_affine_f32 {
    f32x4 columns[4];
} fpki_affine_f32;

FPKI_INLINE bool fpki_is_finite(f32x4 v) {
    return f32x4_le(f32x4_abs(v), f32x4_splat(FLT_MAX)) == 0xF;
}

/* False unless it is finite and affine. NULL is the identity. */
FPKI_INLINE bool fpki_affine_f32_read(const void *source, fpki_affine_f32 *matrix) {
    static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    /* A matrix that was inverted in floats has a last row this far from (0, 0, 0, 1). */
    const f32x4 limits = f32x4_set(FLT_MAX, FLT_MAX, FLT_MAX, 0x1p-16F);
    const char *bytes = source != NULL ? source : (const void *)identity;
    uint32_t within = 0xF;
    for (size_t i = 0; i < 4; i++) {
        matrix->columns[i] = f32x4_load(bytes + i * sizeof(f32x4));
        const f32x4 expected = f32x4_set(0, 0, 0, i == 3 ? 1.0F : 0.0F);
        within &= f32x4_le(f32x4_abs(f32x4_sub(matrix->columns[i], expected)), limits);
    }
    return within == 0xF;
}

FPKI_INLINE fpki_affine_f32 fpki_affine_f32_load(const fpki_affine *transform) {
    return (fpki_affine_f32){{f32x4_load3(&transform->axes[0]), f32x4_load3(&transform->axes[1]),
                              f32x4_load3(&transform->axes[2]),
                              f32x4_load3(&transform->translation)}};
}

FPKI_INLINE void fpki_affine_f32_store(const fpki_affine_f32 *matrix, fpki_affine *transform) {
    /* Each store runs one float into the next column, which is written after it. */
    for (size_t i = 0; i < 3; i++) {
        f32x4_store((char *)transform + i * sizeof(fpk_vec3), matrix->columns[i]);
    }
    memcpy(&transform->translation, &matrix->columns[3], sizeof(fpk_vec3));
}

FPKI_INLINE fpki_box_sphere fpki_object_local_bounds(const fpki_object *object,
                                                     const fpki_object_details *detail) {
    if (object->mesh != NULL) {
        return object->mesh->local_bounds;
    }
    if (object->shape == FPK_SHAPE_SPHERE) {
        return fpki_box_sphere_around(detail->sphere.center, detail->sphere.center,
                                      detail->sphere.radius);
    }
    return object->shape == FPK_SHAPE_BOX
               ? fpki_box_sphere_of_box(detail->box)
               : fpki_box_sphere_around(detail->capsule.a, detail->capsule.b,
                                        detail->capsule.radius);
}

/* axes[0] * v.x + axes[1] * v.y + axes[2] * v.z */
FPKI_INLINE f32x4 fpki_combine(const f32x4 axes[3], f32x4 v) {
    return f32x4_add(f32x4_add(f32x4_mul(axes[0], F32X4_BROADCAST(v, 0)),
                               f32x4_mul(axes[1], F32X4_BROADCAST(v, 1))),
                     f32x4_mul(axes[2], F32X4_BROADCAST(v, 2)));
}

/* The world bounds, padded for a tree. False if they pass FPK_MAX_COORDINATE. */
FPKI_INLINE bool fpki_world_bounds(const fpki_affine_f32 *matrix,
                                   const fpki_box_sphere *local_bounds, fpki_aabb *bounds) {
    const f32x4 *axes = matrix->columns;
    const f32x4 sizes[3] = {f32x4_abs(axes[0]), f32x4_abs(axes[1]), f32x4_abs(axes[2])};
    const f32x4 center_radius = f32x4_load(local_bounds);
    const f32x4 half_and_max_coord =
        f32x4_load((const char *)local_bounds + offsetof(fpki_box_sphere, half));
    const f32x4 center = f32x4_add(fpki_combine(axes, center_radius), axes[3]);

    /* The last term keeps squares that underflow from shrinking the ball. */
    const f32x4 squares =
        f32x4_add(f32x4_add(f32x4_mul(axes[0], axes[0]), f32x4_mul(axes[1], axes[1])),
                  f32x4_add(f32x4_mul(axes[2], axes[2]), f32x4_splat(0x1p-120F)));
    const f32x4 half = f32x4_min(f32x4_mul(f32x4_sqrt(squares), F32X4_BROADCAST(center_radius, 3)),
                                 fpki_combine(sizes, half_and_max_coord));

    /* The margin covers the rounding here, FPKI_SLAB_MARGIN, and FPKI_FLATTENED_THICKNESS. */
    const f32x4 swing = f32x4_mul(f32x4_add(f32x4_add(sizes[0], sizes[1]), sizes[2]),
                                  F32X4_BROADCAST(half_and_max_coord, 3));
    const f32x4 rounding = f32x4_add(f32x4_mul(f32x4_abs(axes[3]), f32x4_splat(0x1p-20F)),
                                     f32x4_mul(swing, f32x4_splat(0x1p-19F)));
    const f32x4 thickness =
        f32x4_add(f32x4_mul(f32x4_max3(swing), f32x4_splat(0x1p-27F)), f32x4_splat(0x1p-120F));
    const f32x4 padded = f32x4_add(half, f32x4_add(rounding, thickness));
    *bounds = f32x8_join(f32x4_sub(padded, center), f32x4_add(padded, center));
    return fpki_aabb_contains(f32x8_splat(1.001F * FPK_MAX_COORDINATE), *bounds);
}

/* Of an object as it stands. */
FPKI_INLINE bool fpki_object_bounds(const fpki_object *object, const fpki_object_details *detail,
                                    fpki_aabb *bounds) {
    const fpki_affine_f32 matrix = fpki_affine_f32_load(&object->transform);
    const fpki_box_sphere local_bounds = fpki_object_local_bounds(object, detail);
    return fpki_world_bounds(&matrix, &local_bounds, bounds);
}

FPKI_INLINE fpki_dynamic_bvh *fpki_scene_bvh_for(fpk_scene *scene, const fpki_object *object) {
    return &scene->bvhs[object->priority > 0 ? FPKI_OVERLAY_BVH : FPKI_MAIN_BVH];
}

/* Whether a query could find anything of it. */
FPKI_INLINE bool fpki_belongs_in_bvh(const fpki_object *object) {
    return !object->hidden && (object->mesh == NULL || object->mesh->storage.count > 0);
}

#endif
