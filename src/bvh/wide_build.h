/* The builder of a mesh's 16-wide BVH. It splits by the SAH down to leaves that its caller accepts,
 * and chooses which of those binary splits become nodes by dynamic programming (Ylitie, Karras and
 * Laine 2017). The result is the same on every ISA, and with any number of workers. */
#ifndef FPK_BVH_WIDE_BUILD_H
#define FPK_BVH_WIDE_BUILD_H

#include "bvh/prim_ref.h"
#include "core/isa.h"

/* Returns a tag of the caller's choice if the references can form one leaf, and else 0. It must
 * accept any single reference, and may run on any worker. */
typedef uint16_t fpki_leaf_test(const void *context, const fpki_prim_ref *prims, uint32_t count);

/* Is told of some references shortly before they come to the leaf test. */
typedef void fpki_refs_prefetch(const void *context, const fpki_prim_ref *prims, uint32_t count);

typedef struct fpki_wide_build_desc {
    fpki_prim_ref *prims;      /* the build reorders them, and turns them into fpki_binary_nodes */
    uint32_t count;            /* at least 1 */
    fpki_leaf_test *leaf_test; /* is given FPKI_WIDE_BVH_WIDTH references at most */
    fpki_refs_prefetch *prefetch; /* may be NULL */
    const void *context;
    uint32_t spare_levels; /* of the depth limit, for nodes that the caller adds; 0 or 1 */
    fpk_jobs jobs;
} fpki_wide_build_desc;

/* The binary tree takes no memory of its own, since it overwrites the references' AABBs. Entry i
 * describes the leaf that starts at reference i, and the split between references i - 1 and i. A
 * binary reference is such an index, with FPKI_LEAF_BIT for the leaf. */
typedef struct fpki_binary_node {
    uint32_t children[2];
    /* Entry n - 1 says how many of n lanes go to the left child, or is 0 if the subtree is better
     * as one node. Entry 0 divides the lanes of that node. */
    uint8_t left_lanes[FPKI_WIDE_BVH_WIDTH];
    uint16_t height; /* in splits */
    uint16_t leaf_tag;
    uint32_t id; /* is left as it was */
} fpki_binary_node;

/* A wide node can hold any four levels of splits, so this height keeps the depth limit. */
enum {
    FPKI_SPLITS_PER_LEVEL = 4,
    FPKI_MAX_BINARY_HEIGHT = FPKI_SPLITS_PER_LEVEL * FPKI_WIDE_BVH_MAX_DEPTH
};

typedef struct fpki_wide_build_kernels {
    /* Returns the binary reference of the root. */
    uint32_t (*build)(const fpki_wide_build_desc *desc);
} fpki_wide_build_kernels;

extern const fpki_wide_build_kernels FPKI_EACH_ISA(fpki_wide_build_kernels);

FPKI_INLINE const fpki_wide_build_kernels *fpki_wide_builder(void) {
    static const fpki_wide_build_kernels *const tables[] = {
        FPKI_EACH_ISA(&fpki_wide_build_kernels)};
    return tables[fpki_isa_index()];
}

#endif
