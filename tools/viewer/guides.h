/* The lines that are not objects: the grid, bounds, the hit, the frozen ray, the BVH, the section
 * plane with its contours, and a measurement. */
#ifndef FASTPICK_VIEWER_GUIDES_H
#define FASTPICK_VIEWER_GUIDES_H

#include "app.h"

#define MAX_DRAWN_AABBS 4096U     /* for one BVH level, and for the selection */
#define MAX_DRAWN_SEGMENTS 50000U /* of a section's contours */

/* Adds the guides as strokes, in world space. Returns the number of AABBs in the BVH level shown.
 */
size_t guides_build(const struct app *app, struct geometry *strokes);

/* The mesh whose BVH is shown, because it alone is selected; NULL for the scene's BVH. */
const fpk_mesh *guides_bvh_mesh(const struct app *app);
/* The AABBs of a level of that BVH. Returns how many there are, which may be more than fit. */
size_t guides_bvh_level(const struct app *app, int level, fpk_box *aabbs, size_t capacity);

#endif
