/* An object's bounds, in its local space and in the world. */
#ifndef FPK_SCENE_OBJECT_BOUNDS_H
#define FPK_SCENE_OBJECT_BOUNDS_H

#include "scene/transform.h"

FPKI_INLINE fpki_box_sphere fpki_object_local_bounds(const fpki_object *object,
                                                     const fpki_object_details *details) {
    if (object->mesh != NULL) {
        return object->mesh->local_bounds;
    }
    if (object->shape == FPK_SHAPE_SPHERE) {
        return fpki_box_sphere_around(details->sphere.center, details->sphere.center,
                                      details->sphere.radius);
    }
    return object->shape == FPK_SHAPE_BOX
               ? fpki_box_sphere_of_box(details->box)
               : fpki_box_sphere_around(details->capsule.a, details->capsule.b,
                                        details->capsule.radius);
}

/* Returns axes[0] * v.x + axes[1] * v.y + axes[2] * v.z. */
FPKI_INLINE f32x4 fpki_apply_axes(const f32x4 axes[3], f32x4 v) {
    return f32x4_add(f32x4_add(f32x4_mul(axes[0], F32X4_BROADCAST(v, 0)),
                               f32x4_mul(axes[1], F32X4_BROADCAST(v, 1))),
                     f32x4_mul(axes[2], F32X4_BROADCAST(v, 2)));
}

/* Computes the padded world AABB that a BVH stores: on each axis, the tighter of the transformed
 * box and the transformed sphere. Returns false if it reaches past FPK_MAX_COORDINATE. */
FPKI_INLINE bool fpki_world_bounds(const fpki_affine_f32 *transform, const fpki_box_sphere *local,
                                   fpki_aabb *bounds) {
    const f32x4 *axes = transform->columns;
    const f32x4 abs_axes[3] = {f32x4_abs(axes[0]), f32x4_abs(axes[1]), f32x4_abs(axes[2])};
    const f32x4 center_and_radius = f32x4_load(local);
    const f32x4 half_and_max_coord =
        f32x4_load((const char *)local + offsetof(fpki_box_sphere, half_extents));
    const f32x4 center = f32x4_add(fpki_apply_axes(axes, center_and_radius), axes[3]);

    /* The last term keeps squares that underflow from shrinking the sphere. */
    const f32x4 squares =
        f32x4_add(f32x4_add(f32x4_mul(axes[0], axes[0]), f32x4_mul(axes[1], axes[1])),
                  f32x4_add(f32x4_mul(axes[2], axes[2]), f32x4_splat(0x1p-120F)));
    const f32x4 half =
        f32x4_min(f32x4_mul(f32x4_sqrt(squares), F32X4_BROADCAST(center_and_radius, 3)),
                  fpki_apply_axes(abs_axes, half_and_max_coord));

    /* The padding covers the rounding here, FPKI_SLAB_MARGIN, and FPKI_FLATTENED_THICKNESS. */
    const f32x4 max_offset = f32x4_mul(f32x4_add(f32x4_add(abs_axes[0], abs_axes[1]), abs_axes[2]),
                                       F32X4_BROADCAST(half_and_max_coord, 3));
    const f32x4 rounding = f32x4_add(f32x4_mul(f32x4_abs(axes[3]), f32x4_splat(0x1p-20F)),
                                     f32x4_mul(max_offset, f32x4_splat(0x1p-19F)));
    const f32x4 thickness =
        f32x4_add(f32x4_mul(f32x4_max3(max_offset), f32x4_splat(0x1p-27F)), f32x4_splat(0x1p-120F));
    const f32x4 padded = f32x4_add(half, f32x4_add(rounding, thickness));
    *bounds = f32x8_join(f32x4_sub(padded, center), f32x4_add(padded, center));
    return fpki_aabb_contains(f32x8_splat(1.001F * FPK_MAX_COORDINATE), *bounds);
}

/* Computes fpki_world_bounds for an object's present shape and transform. */
FPKI_INLINE bool fpki_object_world_bounds(const fpk_scene *scene, uint32_t slot,
                                          fpki_aabb *bounds) {
    const fpki_affine_f32 transform = fpki_object_transform_f32(scene, slot);
    const fpki_box_sphere local =
        fpki_object_local_bounds(&scene->objects[slot], &scene->details[slot]);
    return fpki_world_bounds(&transform, &local, bounds);
}

#endif
