/* The state of a search for the nearest points of two operands. */
#ifndef FPK_SPATIAL_PAIR_SEARCH_H
#define FPK_SPATIAL_PAIR_SEARCH_H

#include "geometry/gjk.h"
#include "spatial/box_gap.h"

/* The order of answers: by distance, then by the second operand's object, then by the first
 * operand's primitive, and then by the second's. */
typedef struct fpki_pair_rank {
    float t;
    uint32_t slot;
    uint32_t ids[2];
} fpki_pair_rank;

/* The best answer so far. One may be carried through the searches of many objects. */
typedef struct fpki_nearest_pair {
    fpki_pair_rank rank;
    bool is_found;
    bool takes_any; /* the first answer ends the search */
    fpki_separation separation;
    fpki_primitive primitives[2]; /* local and uncut; only a mesh has one */
} fpki_nearest_pair;

FPKI_INLINE void fpki_nearest_pair_start(fpki_nearest_pair *best, float max_distance,
                                         bool takes_any) {
    best->rank = (fpki_pair_rank){max_distance, UINT32_MAX, {UINT32_MAX, UINT32_MAX}};
    best->is_found = false;
    best->takes_any = takes_any;
}

FPKI_INLINE bool fpki_pair_rank_wins(const fpki_nearest_pair *best, fpki_pair_rank rank) {
    const fpki_pair_rank *old = &best->rank;
    if (best->takes_any && best->is_found) {
        return false;
    }
    if (rank.t != old->t) {
        return rank.t < old->t;
    }
    if (rank.slot != old->slot) {
        return rank.slot < old->slot;
    }
    return rank.ids[0] != old->ids[0] ? rank.ids[0] < old->ids[0] : rank.ids[1] < old->ids[1];
}

typedef struct fpki_pair_search {
    const fpki_operand *operands[2];
    uint32_t slot; /* the second operand's */
    fpki_gap_test gaps;
    float limit; /* on the bounds of `gaps`; FPKI_STOP once nothing can win */
    fpki_nearest_pair *best;
} fpki_pair_search;

/* Returns a distance in double that no winner exceeds. */
FPKI_INLINE double fpki_pair_max_distance(const fpki_nearest_pair *best) {
    return best->rank.t * (1 + 0x1p-22) + 0x1p-149;
}

/* The largest gap that GJK may take for contact, as a part of the coordinates. */
#define FPKI_CONTACT_GAP 0x1p-36

/* Returns a distance that no two hulls with a winner in them exceed. */
FPKI_INLINE double fpki_pair_reach(const fpki_pair_search *search) {
    return fpki_pair_max_distance(search->best) + FPKI_CONTACT_GAP * search->gaps.magnitude;
}

/* A subtree of a mesh, or all of a convex operand, which counts as a leaf. */
typedef struct fpki_operand_part {
    fpki_node_ref ref;
    fpk_box box;
} fpki_operand_part;

#endif
