/* One object's contours, joined across cracks. The faces of a CAD model are often meshed one by one
 * and meet only nearly, so the library, which chains by exact position, leaves its contours open.
 */
#ifndef FASTPICK_CLI_CONTOURS_H
#define FASTPICK_CLI_CONTOURS_H

#include <fastpick/spatial.h>

/* One of the library's contours. */
typedef struct chain {
    const fpk_segment *first, *last;
    struct chain *next; /* in the joined contour, or NULL */
    double sort_key;
    bool taken;
    bool starts_contour, closed; /* the second is set only with the first */
} chain;

/* `segments` are at least one. Returns an array from malloc, or NULL. */
chain *contours_join(const fpk_segment *segments, size_t segment_count, size_t *chain_count);

bool same_point(fpk_vec3 a, fpk_vec3 b);

#endif
