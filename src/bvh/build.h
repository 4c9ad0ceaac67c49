/* What the tree builder in the kernels takes and gives. */
#ifndef FPK_BVH_BUILD_H
#define FPK_BVH_BUILD_H

#include "bvh/aabb.h"

enum { FPKI_NODE_UNITS = sizeof(fpki_bvh_node) / FPKI_NODE_REF_UNIT };

typedef enum fpki_leaf_kind {
    FPKI_LEAF_RANGE, /* up to eight items that follow each other: see fpki_range_leaf_ref */
    FPKI_LEAF_SINGLE /* one item: the link holds its id, of 31 bits */
} fpki_leaf_kind;

typedef struct fpki_bvh_build_desc {
    fpki_prim_ref *prims; /* the build reorders them */
    uint32_t count;       /* at least 1 */
    fpki_leaf_kind leaf_kind;
    uint32_t max_depth; /* in nodes; a full tree of that depth must be able to hold the items */
    fpk_jobs jobs;
    /* Room for fpki_bvh_max_nodes. The root comes first, and each node before its children. */
    fpki_bvh_node *nodes;
} fpki_bvh_build_desc;

/* A node has eight children, or else over eight items in its leaves alone; single items add a
 * node for every two at worst. */
FPKI_INLINE size_t fpki_bvh_max_nodes(size_t prim_count, fpki_leaf_kind leaf_kind) {
    return prim_count / 7 + 1 + (leaf_kind == FPKI_LEAF_SINGLE ? prim_count / 2 : 0);
}

FPKI_INLINE fpki_node_ref fpki_range_leaf_ref(uint32_t first, uint32_t count) {
    return FPKI_LEAF_BIT | first << 3 | (count - 1);
}

FPKI_INLINE uint32_t fpki_range_leaf_first(fpki_node_ref ref) {
    return (ref & ~FPKI_LEAF_BIT) >> 3;
}
FPKI_INLINE uint32_t fpki_range_leaf_count(fpki_node_ref ref) {
    return (ref & 7) + 1;
}

/* Items are parted by position or by size: the large ones would bloat the boxes of the small. */
typedef enum fpki_split_axis {
    FPKI_AXIS_X,
    FPKI_AXIS_Y,
    FPKI_AXIS_Z,
    FPKI_AXIS_SIZE,
    FPKI_AXIS_NONE /* all the items have the same box */
} fpki_split_axis;

/* The items whose key on the axis is below the threshold go first. */
typedef struct fpki_sah_split {
    fpki_split_axis axis;
    float threshold;
} fpki_sah_split;

/* Twice the centre, and minus the size. */
FPKI_INLINE f32x4 fpki_prim_ref_keys(const fpki_prim_ref *prim) {
    return f32x4_sub(f32x4_xyz(f32x4_load(prim->max)), f32x4_load(prim->negated_min));
}

FPKI_INLINE uint32_t fpki_goes_left(const fpki_prim_ref *prim, fpki_sah_split cut) {
    return ~f32x4_le(f32x4_splat(cut.threshold), fpki_prim_ref_keys(prim)) >> cut.axis & 1;
}

#endif
