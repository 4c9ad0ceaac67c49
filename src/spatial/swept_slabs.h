/* The node test of a sweep. Along each of up to six axes, the moving set's interval overlaps an
 * AABB's for a span of time, and the two can touch only while all those spans do. The axes are in
 * world space, so the test needs no inverse and holds under any transform. */
#ifndef FPK_SPATIAL_SWEPT_SLABS_H
#define FPK_SPATIAL_SWEPT_SLABS_H

#include "bvh/cull_plane.h"
#include "geometry/convex_set.h"

enum { FPKI_MAX_SWEPT_SLABS = 6 };

/* A moving set's interval along a world axis of any length. */
typedef struct fpki_axis_interval {
    vec3d axis;
    fpki_interval interval;
} fpki_axis_interval;

typedef struct fpki_swept_slab {
    fpki_cull_plane plane; /* its offsets are minus the interval's ends; the set moves up it */
    float entry_scale, exit_scale; /* the inverse of its speed, rounded down and up */
} fpki_swept_slab;

typedef struct fpki_swept_slabs {
    uint32_t count;
    fpki_swept_slab slabs[FPKI_MAX_SWEPT_SLABS];
} fpki_swept_slabs;

/* Returns the normal of the local plane that one local axis leaves out, in world space. */
FPKI_INLINE vec3d fpki_face_axis(const fpki_affine_f64 *transform, size_t axis) {
    return vec3d_cross(transform->axes[(axis + 1) % 3], transform->axes[(axis + 2) % 3]);
}

/* The interval also holds what is within `margin` of the set. */
FPKI_INLINE fpki_axis_interval fpki_axis_interval_of(const fpki_convex_set *set, double margin,
                                                     vec3d axis) {
    const fpki_interval interval = fpki_convex_set_project(set, axis);
    const double reach = margin * vec3d_sum_norm(axis);
    return (fpki_axis_interval){axis, {interval.low - reach, interval.high + reach}};
}

/* Adds a slab for the BVH that `frame` places, for times up to `t_max`, unless floats cannot hold
 * it. A speed that is lost in the margin counts as that margin, so that its inverse is finite. */
FPKI_INLINE void fpki_swept_slabs_add(fpki_swept_slabs *slabs, const fpki_affine_f64 *frame,
                                      fpki_axis_interval along, vec3d motion, double t_max) {
    const plane3d local = fpki_plane_to_local(frame, (plane3d){along.axis, 0});
    const double rate = vec3d_dot(along.axis, motion);
    const double scale = (rate < 0 ? -1 : 1) / vec3d_max_norm(local.normal);
    const double first = (along.interval.low - local.offset) * scale;
    const double second = (along.interval.high - local.offset) * scale;
    const double margin =
        0x1p-20 * (fabs(first) + fabs(second)) + 0x1p-36 * fabs(local.offset * scale) + 0x1p-90;
    const double speed = fpki_max(rate * scale, margin / (2 * t_max));
    if (!(margin < 0x1p100 && speed < 0x1p120 && speed > 0x1p-120)) {
        return;
    }
    fpki_swept_slab *slab = &slabs->slabs[slabs->count++];
    slab->plane = fpki_cull_plane_scaled(local, scale);
    slab->plane.low_offset = (float)(-fpki_max(first, second) - margin);
    slab->plane.high_offset = (float)(-fpki_min(first, second) + margin);
    slab->entry_scale = (float)((1 - 0x1p-20) / speed);
    slab->exit_scale = (float)((1 + 0x1p-20) / speed);
}

/* Starts with the three axes of the frame itself, along which its AABBs are tight. */
FPKI_INLINE void fpki_swept_slabs_start(fpki_swept_slabs *slabs, const fpki_affine_f64 *frame,
                                        const fpki_convex_set *set, double margin, vec3d motion,
                                        double t_max) {
    slabs->count = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        fpki_swept_slabs_add(slabs, frame,
                             fpki_axis_interval_of(set, margin, fpki_face_axis(frame, axis)),
                             motion, t_max);
    }
}

/* Returns the lanes that the set may touch before `limit`, and writes the earliest times. */
FPKI_INLINE uint32_t fpki_swept_slabs_test(const fpki_swept_slabs *slabs, const fpki_bvh_node *node,
                                           float limit, float keys[FPKI_BVH_WIDTH]) {
    f32x8 entry = f32x8_splat(0);
    f32x8 exit = f32x8_splat(limit);
    for (uint32_t i = 0; i < slabs->count; i++) {
        const fpki_swept_slab *slab = &slabs->slabs[i];
        entry = f32x8_max(
            f32x8_mul(fpki_cull_plane_min(&slab->plane, node), f32x8_splat(slab->entry_scale)),
            entry);
        exit = f32x8_min(
            f32x8_mul(fpki_cull_plane_max(&slab->plane, node), f32x8_splat(slab->exit_scale)),
            exit);
    }
    f32x8_store(keys, entry);
    return f32x8_le(entry, exit);
}

/* Returns a limit for a traversal that keeps the keys up to t. */
FPKI_INLINE float fpki_limit_after(double t) {
    return (float)fpki_min(t * (1 + 0x1p-20) + 0x1p-100, FLT_MAX);
}

#endif
