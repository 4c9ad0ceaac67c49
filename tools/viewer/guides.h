/* The lines that are not objects: the grid, bounds, the hit, the frozen ray and the tree. */
#ifndef FASTPICK_VIEWER_GUIDES_H
#define FASTPICK_VIEWER_GUIDES_H

#include "app.h"

#define MOST_BOXES 4096U /* of a tree's level, or of a selection */

/* Adds them as strokes, in world space. Returns how many boxes the tree's level has. */
size_t guides_build(const struct app *app, struct geometry *strokes);

/* The mesh whose tree is shown, because it alone is selected; NULL for the scene's tree. */
const fpk_mesh *guides_tree_mesh(const struct app *app);
/* The boxes of a level of that tree. Returns how many there are, which may be more than fit. */
size_t guides_tree_level(const struct app *app, int level, fpk_box *boxes, size_t capacity);

#endif
