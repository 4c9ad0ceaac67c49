#include "core/radix_sort.h"

#include <stdbool.h>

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

static void sort_by_digit(const uint64_t *items, uint32_t count, uint32_t shift, uint64_t *sorted) {
    uint32_t next[DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++) {
        next[(items[i] >> shift) % DIGITS + 1]++;
    }
    for (uint32_t digit = 1; digit < DIGITS; digit++) {
        next[digit] += next[digit - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[next[(items[i] >> shift) % DIGITS]++] = items[i];
    }
}

void fpki_sort_by_upper_half(uint64_t *items, uint32_t count, uint64_t *scratch) {
    if (try_insertion_sort(items, count)) {
        return;
    }
    for (uint32_t shift = 32; shift < 64; shift += 16) {
        sort_by_digit(items, count, shift, scratch);
        sort_by_digit(scratch, count, shift + 8, items);
    }
}
