/* The top-down SAH builder, which meshes and the clusters of a dynamic BVH share. */
#ifndef FPK_BVH_BUILD_H
#define FPK_BVH_BUILD_H

#include "bvh/prim_ref.h"
#include "core/isa.h"

enum {
    FPKI_NODE_UNITS = sizeof(fpki_bvh_node) / FPKI_NODE_REF_UNIT,
    FPKI_MAX_LEAF_SIZE = 8 /* primitives in a range leaf */
};

typedef enum fpki_leaf_kind {
    FPKI_LEAF_RANGE, /* a leaf is consecutive primitives: see fpki_range_leaf_ref */
    FPKI_LEAF_SINGLE /* a leaf is one primitive, and its reference holds the 31-bit ID */
} fpki_leaf_kind;

FPKI_INLINE fpki_node_ref fpki_range_leaf_ref(uint32_t first, uint32_t count) {
    return FPKI_LEAF_BIT | first << 3 | (count - 1);
}
FPKI_INLINE uint32_t fpki_range_leaf_first(fpki_node_ref ref) {
    return (ref & ~FPKI_LEAF_BIT) >> 3;
}
FPKI_INLINE uint32_t fpki_range_leaf_count(fpki_node_ref ref) {
    return (ref & 7) + 1;
}

typedef struct fpki_bvh_build_desc {
    fpki_prim_ref *prims; /* the build reorders them */
    uint32_t count;       /* at least 1 */
    fpki_leaf_kind leaf_kind;
    uint32_t max_depth; /* in nodes; a full tree of this depth must be able to hold `count` */
    fpk_jobs jobs;
    /* The output, with room for fpki_bvh_max_nodes. The root is first, and every node comes before
     * its children. */
    fpki_bvh_node *nodes;
} fpki_bvh_build_desc;

/* Every node but a root has eight children, or more than eight primitives in its own leaves. With
 * single-primitive leaves, the worst case adds a node for every two primitives. */
FPKI_INLINE size_t fpki_bvh_max_nodes(size_t prim_count, fpki_leaf_kind leaf_kind) {
    return prim_count / 7 + 1 + (leaf_kind == FPKI_LEAF_SINGLE ? prim_count / 2 : 0);
}

typedef struct fpki_build_kernels {
    /* Returns the number of nodes. */
    uint32_t (*build)(const fpki_bvh_build_desc *desc);
    /* Makes one SAH split, as fpki_prim_range_split does. */
    uint32_t (*split)(fpki_prim_ref *prims, uint32_t count, fpki_sah_split *split);
} fpki_build_kernels;

extern const fpki_build_kernels FPKI_EACH_ISA(fpki_build_kernels);

FPKI_INLINE const fpki_build_kernels *fpki_builder(void) {
    static const fpki_build_kernels *const tables[] = {FPKI_EACH_ISA(&fpki_build_kernels)};
    return tables[fpki_isa_index()];
}

#endif
