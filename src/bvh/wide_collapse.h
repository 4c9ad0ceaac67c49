/* Collapses the binary tree of wide_build.h into 16-wide nodes. */
#ifndef FPK_BVH_WIDE_COLLAPSE_H
#define FPK_BVH_WIDE_COLLAPSE_H

#include "bvh/wide_build.h"

typedef struct fpki_wide_collapse {
    const fpki_binary_node *tree;
    const fpk_jobs *jobs; /* each child of the root is a task */
    uint32_t root_depth;  /* 1, plus the levels that the build left spare */
    uint32_t child_count;
    uint32_t children[FPKI_WIDE_BVH_WIDTH];    /* the root's, as binary references */
    uint32_t first_nodes[FPKI_WIDE_BVH_WIDTH]; /* the index of each one's own node */
    fpki_wide_node *nodes;
} fpki_wide_collapse;

/* Prepares the collapse, and returns the number of nodes. */
uint32_t fpki_wide_collapse_count(fpki_wide_collapse *collapse, const fpki_wide_build_desc *desc,
                                  uint32_t root);

/* Writes the nodes, with the root first and every node before its children. Their AABBs are left
 * empty, and a leaf keeps its binary reference. */
void fpki_wide_collapse_write(fpki_wide_collapse *collapse, fpki_wide_node *nodes);

#endif
