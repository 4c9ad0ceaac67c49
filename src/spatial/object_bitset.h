/* A selection in the making: two bits for each slot of the scene. Reading them in order gives the
 * objects in order, with no sort, and lets workers share the slots out with no lock. */
#ifndef FPK_SPATIAL_OBJECT_BITSET_H
#define FPK_SPATIAL_OBJECT_BITSET_H

#include "scene/instance.h"

typedef struct fpki_object_bitsets {
    const fpki_select_context *view;
    uint64_t *selected;
    uint64_t *doubtful; /* to be decided on their geometry */
    uint32_t word_count;
} fpki_object_bitsets;

FPKI_INLINE void fpki_bitset_set(uint64_t *bits, uint32_t slot) {
    bits[slot / 64] |= (uint64_t)1 << slot % 64;
}

/* False if memory ran out. */
bool fpki_object_bitsets_make(const fpki_select_context *view, fpki_object_bitsets *bitsets);
void fpki_object_bitsets_release(fpki_object_bitsets *bitsets);

/* Writes the first `capacity` of the objects that were taken, and returns their number. It leaves
 * out those that are ignored, and those that have no geometry to select. */
size_t fpki_object_bitsets_list(fpki_object_bitsets *bitsets, fpk_object *objects, size_t capacity);

enum { FPKI_LOOKAHEAD = 48, FPKI_QUEUE_SIZE = 128 };

/* Hands out the slots marked in some words, a while after it has asked for their objects' cache
 * lines. Those are too far apart for the hardware to foresee. It starts with an empty queue. */
typedef struct fpki_slot_reader {
    const fpki_object *objects;
    const uint64_t *words;
    uint32_t word, end;
    uint32_t head, tail;
    uint32_t queue[FPKI_QUEUE_SIZE];
} fpki_slot_reader;

FPKI_INLINE bool fpki_read_slot(fpki_slot_reader *reader, uint32_t *slot) {
    for (; reader->tail - reader->head < FPKI_LOOKAHEAD && reader->word < reader->end;
         reader->word++) {
        for (uint64_t bits = reader->words[reader->word]; bits != 0; bits &= bits - 1) {
            const uint32_t ahead = 64 * reader->word + fpki_lowest_bit(bits);
            fpki_prefetch(&reader->objects[ahead]);
            reader->queue[reader->tail++ % FPKI_QUEUE_SIZE] = ahead;
        }
    }
    if (reader->head == reader->tail) {
        return false;
    }
    *slot = reader->queue[reader->head++ % FPKI_QUEUE_SIZE];
    return true;
}

#endif
