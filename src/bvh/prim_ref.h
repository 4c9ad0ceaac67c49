/* The builder's input: one AABB and ID for each primitive or object. */
#ifndef FPK_BVH_PRIM_REF_H
#define FPK_BVH_PRIM_REF_H

#include "bvh/aabb.h"

/* The layout is that of an fpki_aabb, with `size` and `id` in the spare lanes. */
typedef struct fpki_prim_ref {
    float negated_min[3];
    float size; /* the AABB's longest side */
    float max[3];
    uint32_t id;
} fpki_prim_ref;

FPKI_INLINE void fpki_prim_ref_set(fpki_prim_ref *prim, fpki_aabb bounds, uint32_t id) {
    const f32x4 size = f32x4_max3(fpki_aabb_extents(bounds));
    f32x8_store(prim, f32x8_join(f32x4_with_w(f32x8_low(bounds), size), f32x8_high(bounds)));
    prim->id = id;
}

/* Primitives are split by position or by size. The size axis keeps a large primitive, such as a
 * ground plane, from inflating the AABBs of the small ones around it. */
typedef enum fpki_split_axis {
    FPKI_AXIS_X,
    FPKI_AXIS_Y,
    FPKI_AXIS_Z,
    FPKI_AXIS_SIZE,
    FPKI_AXIS_NONE /* no split separates the primitives, as when all have the same AABB */
} fpki_split_axis;

/* Returns the primitive's key on each split axis: twice its centroid, and its negated size. */
FPKI_INLINE f32x4 fpki_prim_ref_keys(const fpki_prim_ref *prim) {
    return f32x4_sub(f32x4_xyz(f32x4_load(prim->max)), f32x4_load(prim->negated_min));
}

/* Primitives whose key on the axis is below the threshold go left. */
typedef struct fpki_sah_split {
    fpki_split_axis axis;
    float threshold;
} fpki_sah_split;

/* Returns 1 or 0. */
FPKI_INLINE uint32_t fpki_goes_left(const fpki_prim_ref *prim, fpki_sah_split split) {
    return ~f32x4_le(f32x4_splat(split.threshold), fpki_prim_ref_keys(prim)) >> split.axis & 1;
}

#endif
