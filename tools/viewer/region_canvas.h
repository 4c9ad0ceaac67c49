/* Draws a region over the scene, filled as the library fills it. */
#ifndef FASTPICK_VIEWER_REGION_CANVAS_H
#define FASTPICK_VIEWER_REGION_CANVAS_H

#include "canvas.h"

#include <fastpick/select.h>

void canvas_region(const struct canvas *canvas, const fpk_region *region, rgba color);

/* The outline of a brush, in physical pixels. */
void canvas_circle(const struct canvas *canvas, fpk_vec2 center, float radius, rgba color);

#endif
