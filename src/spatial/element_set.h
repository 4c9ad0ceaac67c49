/* Collects elements in any order and with repeats, and lists them ascending, each once. Its cost
 * follows the number that it is given, and not the size of the mesh. */
#ifndef FPK_SPATIAL_ELEMENT_SET_H
#define FPK_SPATIAL_ELEMENT_SET_H

#include "spatial/object_bitset.h"

#include <fastpick/select.h>

/* A key is the number of a vertex or a primitive. That of an edge is its smaller vertex number,
 * shifted up by `second_bits`, plus its larger one. */
typedef struct fpki_element_set {
    const fpk_allocator *allocator;
    /* A bit for each possible key if the set is dense. If not, the keys, and then as much room for
     * sorting them. */
    uint64_t *words;
    size_t word_count, key_count;
    uint32_t key_bits, second_bits;
    bool is_dense;
} fpki_element_set;

/* Returns the bits that the numbers under `count` need. */
FPKI_INLINE uint32_t fpki_bits_for_numbers(uint32_t count) {
    return fpki_highest_bit(count | 1) + 1;
}

/* Makes room for `additions` keys that are under `key_end`. Returns false if memory ran out. */
bool fpki_element_set_make(const fpk_allocator *allocator, uint64_t key_end, uint32_t second_bits,
                           uint64_t additions, fpki_element_set *set);
void fpki_element_set_release(fpki_element_set *set);

FPKI_INLINE void fpki_element_set_add(fpki_element_set *set, uint64_t key) {
    if (set->is_dense) {
        fpki_bitset_set(set->words, (uint32_t)key);
    } else {
        set->words[set->key_count++] = key;
    }
}

/* Writes the first `capacity` elements, and returns how many there are in all. */
size_t fpki_element_set_list(fpki_element_set *set, fpk_element *elements, size_t capacity);

#endif
