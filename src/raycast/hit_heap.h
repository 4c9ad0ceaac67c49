/* Keeps the best of any number of hits in the caller's array, with no other memory. */
#ifndef FPK_RAYCAST_HIT_HEAP_H
#define FPK_RAYCAST_HIT_HEAP_H

#include <fastpick/query.h>

/* Returns whether `a` ranks strictly before `b`. */
typedef bool fpki_hit_order(const void *context, const fpk_hit *a, const fpk_hit *b);

/* Until it is sorted, the array is a binary heap with the worst hit first. */
typedef struct fpki_hit_heap {
    fpki_hit_order *outranks;
    const void *context;
    fpk_hit *hits;
    size_t capacity;
    size_t count; /* includes the hits that did not fit */
} fpki_hit_heap;

void fpki_hit_heap_offer(fpki_hit_heap *heap, const fpk_hit *hit);

/* Puts the kept hits in rank order, best first. No more may be offered. */
void fpki_hit_heap_sort(const fpki_hit_heap *heap);

#endif
