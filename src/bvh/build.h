/* What the tree builder in the kernels takes and gives. */
#ifndef FPK_BVH_BUILD_H
#define FPK_BVH_BUILD_H

#include "bvh/aabb.h"

enum { FPKI_NODE_UNITS = sizeof(fpki_node) / FPKI_LINK_UNIT };

typedef enum fpki_leaf_kind {
    FPKI_LEAF_RUN, /* up to eight items that follow each other: see fpki_run_link */
    FPKI_LEAF_ITEM /* one item: the link holds its id, of 31 bits */
} fpki_leaf_kind;

typedef struct fpki_build {
    fpki_item *items; /* the build reorders them */
    uint32_t count;   /* at least 1 */
    fpki_leaf_kind leaf_kind;
    uint32_t max_depth; /* in nodes; a full tree of that depth must be able to hold the items */
    fpk_jobs jobs;
    /* Room for fpki_most_nodes. The root comes first, and each node before its children. */
    fpki_node *nodes;
} fpki_build;

/* A node has eight children, or else over eight items in its leaves alone; single items add a
 * node for every two at worst. */
FPKI_INLINE size_t fpki_most_nodes(size_t item_count, fpki_leaf_kind leaf_kind) {
    return item_count / 7 + 1 + (leaf_kind == FPKI_LEAF_ITEM ? item_count / 2 : 0);
}

FPKI_INLINE fpki_link fpki_run_link(uint32_t first, uint32_t count) {
    return FPKI_LEAF | first << 3 | (count - 1);
}

FPKI_INLINE uint32_t fpki_run_first(fpki_link link) {
    return (link & ~FPKI_LEAF) >> 3;
}
FPKI_INLINE uint32_t fpki_run_count(fpki_link link) {
    return (link & 7) + 1;
}

/* Items are parted by position or by size: the large ones would bloat the boxes of the small. */
typedef enum fpki_axis {
    FPKI_AXIS_X,
    FPKI_AXIS_Y,
    FPKI_AXIS_Z,
    FPKI_AXIS_SIZE,
    FPKI_AXIS_NONE /* all the items have the same box */
} fpki_axis;

/* The items whose key on the axis is below the threshold go first. */
typedef struct fpki_cut {
    fpki_axis axis;
    float threshold;
} fpki_cut;

/* Twice the centre, and minus the size. */
FPKI_INLINE f32x4 fpki_item_keys(const fpki_item *item) {
    return f32x4_sub(f32x4_xyz(f32x4_load(item->max)), f32x4_load(item->negated_min));
}

FPKI_INLINE uint32_t fpki_goes_first(const fpki_item *item, fpki_cut cut) {
    return ~f32x4_le(f32x4_splat(cut.threshold), fpki_item_keys(item)) >> cut.axis & 1;
}

#endif
