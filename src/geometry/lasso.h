/* A lasso: a 2D polygon with a binary AABB tree over its edges, so that a test takes about
 * logarithmic time. */
#ifndef FPK_GEOMETRY_LASSO_H
#define FPK_GEOMETRY_LASSO_H

#include "geometry/lasso_outline.h"
#include "math/window.h"

/* A leaf is the edge from a to b, and an inner node is the AABB from a to b. A node is unused if
 * a.x is infinite. */
typedef fpki_segment2 fpki_lasso_node;

typedef struct fpki_lasso {
    fpki_lasso_node *nodes; /* in heap order from index 1; the second half are the leaves */
    uint32_t leaf_count;    /* a power of two */
    fpki_window bounds;     /* empty if the lasso has no area */
} fpki_lasso;

typedef enum fpki_overlap { FPKI_OUTSIDE, FPKI_STRADDLING, FPKI_INSIDE } fpki_overlap;

/* Takes three or more finite points. Returns false if memory ran out. */
bool fpki_lasso_make(const fpk_allocator *allocator, const fpk_vec2 *points, uint32_t count,
                     fpki_lasso *lasso);
void fpki_lasso_release(const fpk_allocator *allocator, fpki_lasso *lasso);

/* Containment follows the even-odd rule, and the outline itself is inside. */
bool fpki_lasso_contains(const fpki_lasso *lasso, vec2d point);

/* Classifies a convex polygon, which may be a segment or a point. */
fpki_overlap fpki_lasso_overlap(const fpki_lasso *lasso, const vec2d *corners, uint32_t count);
fpki_overlap fpki_lasso_overlap_window(const fpki_lasso *lasso, const fpki_window *window);

#endif
