/* The eight-wide node that mesh and scene trees share. */
#ifndef FPK_BVH_NODE_H
#define FPK_BVH_NODE_H

#include "core/compiler.h"

#include <fastpick/types.h>

enum {
    FPKI_BVH_WIDTH = 8,
    /* Builds and insertions keep every path this short, so a walk's stack cannot overflow. */
    FPKI_BVH_MAX_DEPTH = 16,
    /* Seven siblings wait on each level; the rest is for one node's children and an end mark. */
    FPKI_BVH_STACK_SIZE = (FPKI_BVH_WIDTH - 1) * FPKI_BVH_MAX_DEPTH + FPKI_BVH_WIDTH
};

/* A link to a node is its offset in its array, in units of 8 bytes, which x86 scales for free.
 * A link to a leaf has the top bit set; the rest belongs to the tree's owner. */
typedef uint32_t fpki_node_ref;

#define FPKI_LEAF_BIT 0x80000000U
#define FPKI_EMPTY_REF 0xFFFFFFFFU
enum { FPKI_NODE_REF_UNIT = 8 };

/* An unused lane has FPKI_EMPTY_REF and a box from +infinity to -infinity. Any lane may be unused.
 * Boxes are a few ulps wider than what they hold: see fpki_aabb_pad. */
typedef struct fpki_bvh_node {
    float planes[3][2][FPKI_BVH_WIDTH]; /* [axis][0 for min, 1 for max][lane] */
    fpki_node_ref children[FPKI_BVH_WIDTH];
} fpki_bvh_node;

/* In a scene, each lane also has a bit for every layer that occurs below it. */
typedef struct fpki_layered_node {
    fpki_bvh_node node;
    uint32_t layers[FPKI_BVH_WIDTH];
} fpki_layered_node;

/* All that a query needs of a tree. */
typedef struct fpki_bvh {
    const void *nodes;
    fpki_node_ref root;  /* a node, or FPKI_EMPTY_REF if the tree is empty */
    float max_abs_coord; /* no coordinate in it is larger */
    fpk_box bounds;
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

/* For a node of a scene only. */
FPKI_INLINE const uint32_t *fpki_node_layers(const fpki_bvh_node *node) {
    return ((const fpki_layered_node *)node)->layers;
}

FPKI_INLINE fpk_box fpki_child_box(const fpki_bvh_node *node, uint32_t lane) {
    return (fpk_box){
        {node->planes[0][0][lane], node->planes[1][0][lane], node->planes[2][0][lane]},
        {node->planes[0][1][lane], node->planes[1][1][lane], node->planes[2][1][lane]}};
}

/* Appends the boxes of one level, as fpk_mesh_get_tree_level describes them, and adds to *count. */
void fpki_bvh_append_level(const fpki_bvh *bvh, uint32_t level, fpk_box *boxes, size_t capacity,
                           size_t *count);

#endif
