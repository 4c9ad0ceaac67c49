/* The eight-wide node that mesh and scene trees share. */
#ifndef FPK_BVH_NODE_H
#define FPK_BVH_NODE_H

#include "core/compiler.h"

#include <fastpick/types.h>

enum {
    FPKI_WIDTH = 8,
    /* Builds and insertions keep every path this short, so a walk's stack cannot overflow. */
    FPKI_MAX_DEPTH = 16,
    /* Seven siblings wait on each level; the rest is for one node's children and an end mark. */
    FPKI_STACK_SIZE = (FPKI_WIDTH - 1) * FPKI_MAX_DEPTH + FPKI_WIDTH
};

/* A link to a node is its offset in its array, in units of 8 bytes, which x86 scales for free.
 * A link to a leaf has the top bit set; the rest belongs to the tree's owner. */
typedef uint32_t fpki_link;

#define FPKI_LEAF 0x80000000U
#define FPKI_NO_LINK 0xFFFFFFFFU
enum { FPKI_LINK_UNIT = 8 };

/* An unused lane has FPKI_NO_LINK and a box from +infinity to -infinity. Any lane may be unused.
 * Boxes are a few ulps wider than what they hold: see fpki_bounds_pad. */
typedef struct fpki_node {
    float planes[3][2][FPKI_WIDTH]; /* [axis][0 for min, 1 for max][lane] */
    fpki_link links[FPKI_WIDTH];
} fpki_node;

/* In a scene, each lane also has a bit for every layer that occurs below it. */
typedef struct fpki_layered_node {
    fpki_node node;
    uint32_t layers[FPKI_WIDTH];
} fpki_layered_node;

/* All that a query needs of a tree. */
typedef struct fpki_tree {
    const void *nodes;
    fpki_link root; /* a node, or FPKI_NO_LINK if the tree is empty */
    float reach;    /* no coordinate in it is larger */
    fpk_box bounds;
} fpki_tree;

FPKI_INLINE bool fpki_is_node(fpki_link link) {
    return (link & FPKI_LEAF) == 0;
}

FPKI_INLINE bool fpki_is_leaf(fpki_link link) {
    return link >= FPKI_LEAF && link != FPKI_NO_LINK;
}

FPKI_INLINE const fpki_node *fpki_node_at(const void *nodes, fpki_link link) {
    return (const fpki_node *)((const char *)nodes + (size_t)link * FPKI_LINK_UNIT);
}

/* For a node of a scene only. */
FPKI_INLINE const uint32_t *fpki_node_layers(const fpki_node *node) {
    return ((const fpki_layered_node *)node)->layers;
}

FPKI_INLINE fpk_box fpki_lane_box(const fpki_node *node, uint32_t lane) {
    return (fpk_box){
        {node->planes[0][0][lane], node->planes[1][0][lane], node->planes[2][0][lane]},
        {node->planes[0][1][lane], node->planes[1][1][lane], node->planes[2][1][lane]}};
}

/* Appends the boxes of one level, as fpk_mesh_get_tree_level describes them, and adds to *count. */
void fpki_tree_append_level(const fpki_tree *tree, uint32_t level, fpk_box *boxes, size_t capacity,
                            size_t *count);

#endif
