#include "core/radix_sort.h"

#include <stdbool.h>
#include <string.h>

enum { DIGITS = 256 };

/* Gives up, and returns false, once it has moved items about as often as a radix sort would. */
static bool try_insertion_sort(uint64_t *items, uint32_t count) {
    int64_t moves_left = 2 * (int64_t)count + 4 * (int64_t)DIGITS;
    for (uint32_t i = 1; i < count; i++) {
        const uint64_t item = items[i];
        uint32_t place = i;
        for (; place > 0 && items[place - 1] >> 32 > item >> 32; place--) {
            items[place] = items[place - 1];
        }
        items[place] = item;
        moves_left -= i - place;
        if (moves_left < 0) {
            return false;
        }
    }
    return true;
}

void fpki_sort_by_digit(const uint64_t *items, uint32_t count, uint32_t shift, uint32_t bits,
                        uint64_t *sorted) {
    const uint32_t mask = (1U << bits) - 1;
    uint32_t places[1 << FPKI_MAX_DIGIT_BITS];
    memset(places, 0, (mask + 1) * sizeof *places);
    for (uint32_t i = 0; i < count; i++) {
        places[items[i] >> shift & mask]++;
    }
    for (uint32_t digit = 0, place = 0; digit <= mask; digit++) {
        const uint32_t length = places[digit];
        places[digit] = place;
        place += length;
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[places[items[i] >> shift & mask]++] = items[i];
    }
}

void fpki_sort_by_upper_half(uint64_t *items, uint32_t count, uint64_t *scratch) {
    if (try_insertion_sort(items, count)) {
        return;
    }
    for (uint32_t shift = 32; shift < 64; shift += 16) {
        fpki_sort_by_digit(items, count, shift, 8, scratch);
        fpki_sort_by_digit(scratch, count, shift + 8, 8, items);
    }
}
