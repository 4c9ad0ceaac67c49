/* A growing list of segments on the screen. */
#ifndef FPK_GEOMETRY_SEGMENT_LIST_H
#define FPK_GEOMETRY_SEGMENT_LIST_H

#include "core/compiler.h"

#include <fastpick/types.h>

typedef struct fpki_segment2 {
    fpk_vec2 a, b;
} fpki_segment2;

/* It starts as zeros, but for the allocator. */
typedef struct fpki_segment_list {
    const fpk_allocator *allocator;
    fpki_segment2 *segments;
    uint32_t count, capacity;
    bool ran_out_of_memory; /* so that a caller checks once, after its last addition */
} fpki_segment_list;

/* A segment of no length is left out. */
void fpki_segment_list_add(fpki_segment_list *list, fpk_vec2 a, fpk_vec2 b);

/* Puts neighbours together, along a Morton curve. Returns false if memory ran out. */
bool fpki_segment_list_sort(fpki_segment_list *list);

void fpki_segment_list_release(fpki_segment_list *list);

#endif
