/* The last step of a search for the nearest points: two leaves, or a leaf and a convex set. */
#ifndef FPK_SPATIAL_LEAF_PAIR_H
#define FPK_SPATIAL_LEAF_PAIR_H

#include "core/isa.h"
#include "mesh/leaf.h"
#include "spatial/pair_search.h"

#define fpki_search_leaf_pair FPKI_PER_ISA(fpki_search_leaf_pair)

/* Improves search->best if it can, and lowers search->limit with it. */
void fpki_search_leaf_pair(fpki_pair_search *search, const fpki_operand_part parts[2]);

/* Returns the smallest number of a leaf's primitives. */
FPKI_INLINE uint32_t fpki_leaf_first_id(fpki_leaf leaf) {
    uint32_t first = UINT32_MAX;
    for (uint32_t lane = 0; lane < leaf.count; lane++) {
        const uint32_t id = fpki_leaf_primitive_id(leaf, lane);
        first = id < first ? id : first;
    }
    return first;
}

#endif
