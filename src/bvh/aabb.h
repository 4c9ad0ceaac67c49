/* A box in one vector: its minima negated in the low half and its maxima in the high half, so
 * that the union of two boxes is a single max. Each half has a spare fourth lane. */
#ifndef FPK_BVH_AABB_H
#define FPK_BVH_AABB_H

#include "bvh/node.h"
#include "math/simd_f32.h"

#include <math.h>

typedef f32x8 fpki_aabb;

/* Something to build a tree over. It loads as an fpki_aabb. */
typedef struct fpki_prim_ref {
    float negated_min[3];
    float size; /* its longest side */
    float max[3];
    uint32_t id;
} fpki_prim_ref;

FPKI_INLINE fpki_aabb fpki_aabb_empty(void) {
    return f32x8_splat(-INFINITY);
}

FPKI_INLINE fpki_aabb fpki_aabb_make(f32x4 min, f32x4 max) {
    return f32x8_join(f32x4_negate(min), max);
}

FPKI_INLINE f32x4 fpki_aabb_extents(fpki_aabb bounds) {
    return f32x4_add(f32x8_low(bounds), f32x4_xyz(f32x8_high(bounds)));
}

/* False for a NaN. */
FPKI_INLINE bool fpki_aabb_contains(fpki_aabb outer, fpki_aabb inner) {
    return (f32x8_le(inner, outer) & 0x77) == 0x77;
}

/* The sum of the sides. Unlike an area, it neither overflows nor vanishes for thin boxes. */
FPKI_INLINE float fpki_aabb_extent_sum(fpki_aabb bounds) {
    const f32x4 sides = fpki_aabb_extents(bounds);
    return f32x4_x(
        f32x4_add(f32x4_add(sides, F32X4_BROADCAST(sides, 1)), F32X4_BROADCAST(sides, 2)));
}

/* The slab test's rounding moves a plane by under 2^-21 of (|plane| + |origin|). Boxes carry the
 * first share and rays the second, which leaves the test one FMA a plane. */
#define FPKI_SLAB_MARGIN 0x1p-21F

FPKI_INLINE fpki_aabb fpki_aabb_pad(fpki_aabb bounds) {
    return f32x8_add(bounds, f32x8_mul(f32x8_abs(bounds), f32x8_splat(FPKI_SLAB_MARGIN)));
}

FPKI_INLINE fpk_box fpki_aabb_to_box(fpki_aabb bounds) {
    float v[8];
    f32x8_store(v, bounds);
    return (fpk_box){{-v[0], -v[1], -v[2]}, {v[4], v[5], v[6]}};
}

/* The largest magnitude of a coordinate. */
FPKI_INLINE float fpki_aabb_max_abs_coord(fpki_aabb bounds) {
    return f32x4_x(f32x4_max3(f32x4_max(f32x8_low(bounds), f32x8_high(bounds))));
}

FPKI_INLINE void fpki_prim_ref_set(fpki_prim_ref *prim, fpki_aabb bounds, uint32_t id) {
    const f32x4 size = f32x4_max3(fpki_aabb_extents(bounds));
    f32x8_store(prim, f32x8_join(f32x4_with_w(f32x8_low(bounds), size), f32x8_high(bounds)));
    prim->id = id;
}

FPKI_INLINE fpki_aabb fpki_child_aabb(const fpki_bvh_node *node, uint32_t lane) {
    const fpk_box box = fpki_child_box(node, lane);
    return fpki_aabb_make(f32x4_set(box.min.x, box.min.y, box.min.z, 0),
                          f32x4_set(box.max.x, box.max.y, box.max.z, 0));
}

FPKI_INLINE void fpki_set_child_aabb(fpki_bvh_node *node, uint32_t lane, fpki_aabb bounds) {
    float min[4];
    float max[4];
    f32x4_store(min, f32x4_negate(f32x8_low(bounds)));
    f32x4_store(max, f32x8_high(bounds));
    for (size_t axis = 0; axis < 3; axis++) {
        node->planes[axis][0][lane] = min[axis];
        node->planes[axis][1][lane] = max[axis];
    }
}

FPKI_INLINE void fpki_node_clear(fpki_bvh_node *node) {
    for (size_t axis = 0; axis < 3; axis++) {
        f32x8_store(node->planes[axis][0], f32x8_splat(INFINITY));
        f32x8_store(node->planes[axis][1], f32x8_splat(-INFINITY));
    }
    memset(node->children, 0xFF, sizeof node->children);
}

FPKI_INLINE fpki_aabb fpki_node_aabb(const fpki_bvh_node *node) {
    const f32x4 negated_min = f32x8_reduce_max3(f32x8_negate(f32x8_load(node->planes[0][0])),
                                                f32x8_negate(f32x8_load(node->planes[1][0])),
                                                f32x8_negate(f32x8_load(node->planes[2][0])));
    const f32x4 max =
        f32x8_reduce_max3(f32x8_load(node->planes[0][1]), f32x8_load(node->planes[1][1]),
                          f32x8_load(node->planes[2][1]));
    return f32x8_join(negated_min, max);
}

/* The tree whose root is the node at `root`, which may be FPKI_EMPTY_REF. */
FPKI_INLINE fpki_bvh fpki_bvh_make(const void *nodes, fpki_node_ref root) {
    if (root == FPKI_EMPTY_REF) {
        return (fpki_bvh){.root = FPKI_EMPTY_REF};
    }
    const fpki_aabb bounds = fpki_node_aabb(fpki_node_at(nodes, root));
    return (fpki_bvh){nodes, root, fpki_aabb_max_abs_coord(bounds), fpki_aabb_to_box(bounds)};
}

#endif
