/* A stable radix sort of 64-bit items by their upper halves. */
#ifndef FPK_CORE_RADIX_SORT_H
#define FPK_CORE_RADIX_SORT_H

#include <stdint.h>

/* The scratch array has room for all the items. Nearly sorted input is quicker still. */
void fpki_sort_by_upper_half(uint64_t *items, uint32_t count, uint64_t *scratch);

#endif
