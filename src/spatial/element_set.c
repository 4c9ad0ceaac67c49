#include "spatial/element_set.h"

#include "core/memory.h"
#include "core/radix_sort.h"

enum {
    /* Sorting one key takes about as long as clearing and scanning this many words of bits. */
    WORDS_PER_SORTED_KEY = 4
};

bool fpki_element_set_make(const fpk_allocator *allocator, uint64_t key_end, uint32_t second_bits,
                           uint64_t additions, fpki_element_set *set) {
    const uint64_t dense_words = (key_end + 63) / 64;
    const bool is_dense = second_bits == 0 && dense_words <= WORDS_PER_SORTED_KEY * additions;
    const uint64_t word_count = is_dense ? dense_words : 2 * additions;
    *set = (fpki_element_set){.allocator = allocator,
                              .word_count = (size_t)word_count,
                              .key_bits = second_bits +
                                          fpki_bits_for_numbers((uint32_t)(key_end >> second_bits)),
                              .second_bits = second_bits,
                              .is_dense = is_dense};
    if (word_count <= UINT32_MAX) {
        set->words = fpki_allocate(allocator, set->word_count, sizeof *set->words);
    }
    if (set->words != NULL && is_dense) {
        memset(set->words, 0, set->word_count * sizeof *set->words);
    }
    return set->words != NULL;
}

void fpki_element_set_release(fpki_element_set *set) {
    fpki_release(set->allocator, set->words, set->word_count, sizeof *set->words);
}

static size_t list_bits(const fpki_element_set *set, fpk_element *elements, size_t capacity) {
    size_t count = 0;
    for (uint32_t word = 0; word < set->word_count; word++) {
        uint64_t bits = set->words[word];
        for (; bits != 0 && count < capacity; bits &= bits - 1) {
            elements[count++] = (fpk_element){64 * word + fpki_lowest_bit(bits), 0};
        }
        count += bits != 0 ? fpki_count_bits(bits) : 0;
    }
    return count;
}

static const uint64_t *sort_keys(fpki_element_set *set) {
    const uint32_t passes = (set->key_bits + FPKI_MAX_DIGIT_BITS - 1) / FPKI_MAX_DIGIT_BITS;
    const uint32_t bits = (set->key_bits + passes - 1) / passes;
    uint64_t *const halves[2] = {set->words, set->words + set->key_count};
    for (uint32_t pass = 0; pass < passes; pass++) {
        fpki_sort_by_digit(halves[pass % 2], (uint32_t)set->key_count, pass * bits, bits,
                           halves[1 - pass % 2]);
    }
    return halves[passes % 2];
}

size_t fpki_element_set_list(fpki_element_set *set, fpk_element *elements, size_t capacity) {
    if (set->is_dense) {
        return list_bits(set, elements, capacity);
    }
    const uint64_t *keys = sort_keys(set);
    const uint64_t second_mask = ((uint64_t)1 << set->second_bits) - 1;
    size_t count = 0;
    for (size_t i = 0; i < set->key_count; i++) {
        if (i > 0 && keys[i] == keys[i - 1]) {
            continue;
        }
        if (count < capacity) {
            elements[count] = (fpk_element){(uint32_t)(keys[i] >> set->second_bits),
                                            (uint32_t)(keys[i] & second_mask)};
        }
        count++;
    }
    return count;
}
