/* BVH nodes: eight children wide in a scene, and twice that in a mesh. */
#ifndef FPK_BVH_NODE_H
#define FPK_BVH_NODE_H

#include "core/compiler.h"

#include <fastpick/types.h>

enum {
    FPKI_BVH_WIDTH = 8,
    FPKI_WIDE_BVH_WIDTH = 2 * FPKI_BVH_WIDTH,
    /* Builds and insertions keep every path within this many nodes, which bounds the stacks. */
    FPKI_BVH_MAX_DEPTH = 16,
    FPKI_WIDE_BVH_MAX_DEPTH = 10
};

/* A reference to a child. For an inner node it is the offset in the node array, in units of 8
 * bytes, which x86 addressing scales for free. For a leaf the top bit is set, and the BVH's owner
 * gives the other bits their meaning. */
typedef uint32_t fpki_node_ref;

#define FPKI_LEAF_BIT 0x80000000U
#define FPKI_EMPTY_REF 0xFFFFFFFFU
enum { FPKI_NODE_REF_UNIT = 8 };

/* A node holds its children's AABBs as struct-of-arrays rows, one child per SIMD lane. Any lane may
 * be empty; it then has FPKI_EMPTY_REF and an AABB from +infinity to -infinity. AABBs are a few
 * ulps wider than their contents: see fpki_aabb_pad. */
typedef struct fpki_bvh_node {
    float planes[3][2][FPKI_BVH_WIDTH]; /* [axis][0 for min, 1 for max][lane] */
    fpki_node_ref children[FPKI_BVH_WIDTH];
} fpki_bvh_node;

/* A scene's node also has, for each child, a mask of the layers that occur in its subtree. */
typedef struct fpki_layered_node {
    fpki_bvh_node node;
    uint32_t layers[FPKI_BVH_WIDTH];
} fpki_layered_node;

/* A mesh's node is two eight-wide ones side by side, so every node test serves both kinds. A ray
 * visits a quarter fewer of these than it would of eight-wide ones. */
typedef struct fpki_wide_node {
    fpki_bvh_node halves[2];
} fpki_wide_node;

enum { FPKI_WIDE_NODE_UNITS = sizeof(fpki_wide_node) / FPKI_NODE_REF_UNIT };

/* A BVH as queries see it. */
typedef struct fpki_bvh {
    const void *nodes;
    fpki_node_ref root;  /* an inner node, or FPKI_EMPTY_REF if the BVH is empty */
    float max_abs_coord; /* of `bounds` */
    fpk_box bounds;
    uint32_t half_count; /* the fpki_bvh_nodes in each node: 1 in a scene, and 2 in a mesh */
} fpki_bvh;

FPKI_INLINE bool fpki_is_node(fpki_node_ref ref) {
    return (ref & FPKI_LEAF_BIT) == 0;
}

FPKI_INLINE bool fpki_is_leaf(fpki_node_ref ref) {
    return ref >= FPKI_LEAF_BIT && ref != FPKI_EMPTY_REF;
}

FPKI_INLINE const fpki_bvh_node *fpki_node_at(const void *nodes, fpki_node_ref ref) {
    return (const fpki_bvh_node *)((const char *)nodes + (size_t)ref * FPKI_NODE_REF_UNIT);
}

/* The node must be a scene's. */
FPKI_INLINE const uint32_t *fpki_node_layers(const fpki_bvh_node *node) {
    return ((const fpki_layered_node *)node)->layers;
}

FPKI_INLINE fpk_box fpki_child_box(const fpki_bvh_node *node, uint32_t lane) {
    return (fpk_box){
        {node->planes[0][0][lane], node->planes[1][0][lane], node->planes[2][0][lane]},
        {node->planes[0][1][lane], node->planes[1][1][lane], node->planes[2][1][lane]}};
}

#endif
