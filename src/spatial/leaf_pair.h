/* The last step of a search for the nearest points: two leaves, or a leaf and a convex set. */
#ifndef FPK_SPATIAL_LEAF_PAIR_H
#define FPK_SPATIAL_LEAF_PAIR_H

#include "core/isa.h"
#include "spatial/pair_search.h"

#define fpki_search_leaf_pair FPKI_PER_ISA(fpki_search_leaf_pair)

/* Improves search->best if it can, and lowers search->limit with it. */
void fpki_search_leaf_pair(fpki_pair_search *search, const fpki_operand_part parts[2]);

#endif
