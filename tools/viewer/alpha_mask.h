/* Picks through the holes of alpha masks, as in a leaf or a fence. */
#ifndef FASTPICK_VIEWER_ALPHA_MASK_H
#define FASTPICK_VIEWER_ALPHA_MASK_H

#include "viewer_scene.h"

/* Makes the query look past the holes. The query then holds a pointer to the scene. */
void alpha_mask_apply(const struct viewer_scene *scene, fpk_query *query);

/* How far the alpha at a hit is above its object's cutoff, so negative in a hole. */
float alpha_mask_margin(const struct viewer_scene *scene, const fpk_hit *hit);

#endif
