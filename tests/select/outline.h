/* A screen region as the oracle sees it: the edges between its inside and its outside, which are
 * found by cutting every edge at every other. */
#ifndef SELECT_OUTLINE_H
#define SELECT_OUTLINE_H

#include "facets.h"

typedef struct outline_edge {
    pixel a, b;
} outline_edge;

/* The caller frees the edges. */
typedef struct outline {
    outline_edge *edges;
    size_t count;
    real margin; /* in pixels, within which a point may go either way */
} outline;

/* By the even-odd rule. Here and below, edges must not run along each other. */
outline outline_of_polygon(const fpk_vec2 *points, size_t count);
outline outline_of_region(const fpk_region *area);

real distance_to_edge(outline_edge line, pixel p);
bool edges_cross(outline_edge first, outline_edge second);
bool edge_passes_right_of(outline_edge line, pixel p);

bool outline_contains(const outline *area, pixel p);

/* Whether a disc reaches the region. */
tristate outline_reaches(const outline *area, pixel center, real radius);

#endif
