/* A stable radix sort of 64-bit items. */
#ifndef FPK_CORE_RADIX_SORT_H
#define FPK_CORE_RADIX_SORT_H

#include <stdint.h>

/* Sorts by the upper 32 bits. The scratch array has room for all the items. Nearly sorted input is
 * quicker still. */
void fpki_sort_by_upper_half(uint64_t *items, uint32_t count, uint64_t *scratch);

enum { FPKI_MAX_DIGIT_BITS = 11 };

/* One pass, by `bits` bits from `shift` on. */
void fpki_sort_by_digit(const uint64_t *items, uint32_t count, uint32_t shift, uint32_t bits,
                        uint64_t *sorted);

#endif
