/* The descent of two BVHs at once, for their nearest points. */
#ifndef FPK_SPATIAL_PAIR_TRAVERSAL_H
#define FPK_SPATIAL_PAIR_TRAVERSAL_H

#include "core/isa.h"
#include "spatial/pair_search.h"

#define fpki_find_nearest_pair FPKI_PER_ISA(fpki_find_nearest_pair)

/* Replaces `best` if these operands have a pair that outranks it. `slot` is the second operand's
 * object, which breaks ties with other objects. */
void fpki_find_nearest_pair(const fpki_operand *first, const fpki_operand *second, uint32_t slot,
                            fpki_nearest_pair *best);

FPKI_INLINE bool fpki_operands_touch(const fpki_operand *first, const fpki_operand *second) {
    fpki_nearest_pair contact;
    fpki_nearest_pair_start(&contact, 0, true);
    fpki_find_nearest_pair(first, second, 0, &contact);
    return contact.is_found;
}

#endif
