/* Contours, joined across cracks and materials. The library chains one object's segments by exact
 * position, but the faces of a CAD model are often meshed one by one and meet only nearly, and each
 * material of a solid is an object. */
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

typedef struct chain_list {
    chain *items; /* from malloc, by sort_key; NULL if that failed */
    size_t count;
    float crack; /* the widest gap that is bridged */
} chain_list;

/* `segments` are at least one, and their contour numbers count up from any. */
chain_list contours_join(const fpk_segment *segments, size_t segment_count);

/* Whether the chains of several objects close together, though one of those is no solid by itself:
 * it has only part of a contour, or the wall of a hole. `normal` is the plane's. */
bool contours_make_one_solid(const chain_list *chains, const fpk_segment *segments,
                             size_t segment_count, fpk_vec3 normal);

bool same_point(fpk_vec3 a, fpk_vec3 b);

#endif
