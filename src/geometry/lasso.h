/* A lasso: its outline under a tree of boxes, so that a test costs about the log of its length. */
#ifndef FPK_GEOMETRY_LASSO_H
#define FPK_GEOMETRY_LASSO_H

#include "spatial/clip_planes.h"

/* An edge from a to b at a leaf; above, the box from a to b. Unused if a.x is infinite. */
typedef struct fpki_lasso_node {
    fpk_vec2 a, b;
} fpki_lasso_node;

typedef struct fpki_lasso {
    fpki_lasso_node *nodes; /* a heap from index 1: the leaves are the second half */
    uint32_t leaf_count;    /* a power of two */
    fpki_window bounds;     /* empty if the lasso has no area */
} fpki_lasso;

typedef enum fpki_overlap { FPKI_OUTSIDE, FPKI_STRADDLING, FPKI_INSIDE } fpki_overlap;

/* Takes three or more finite points. False if memory ran out. */
bool fpki_lasso_make(const fpk_allocator *allocator, const fpk_vec2 *points, uint32_t count,
                     fpki_lasso *lasso);
void fpki_lasso_release(const fpk_allocator *allocator, fpki_lasso *lasso);

/* By the even-odd rule. The outline itself is inside. */
bool fpki_lasso_contains(const fpki_lasso *lasso, vec2d point);

/* For a convex polygon, which may be a segment or a point. */
fpki_overlap fpki_lasso_overlap(const fpki_lasso *lasso, const vec2d *corners, uint32_t count);
fpki_overlap fpki_lasso_overlap_window(const fpki_lasso *lasso, const fpki_window *window);

#endif
