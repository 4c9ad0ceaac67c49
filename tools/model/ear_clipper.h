/* Cuts an outline in the plane into triangles, one ear at a time (Meisters, "Polygons have ears",
 * 1975). The outline may touch itself, as where a doubled edge leads to a hole. */
#ifndef FASTPICK_TOOLS_MODEL_EAR_CLIPPER_H
#define FASTPICK_TOOLS_MODEL_EAR_CLIPPER_H

#include "model/point_tree.h"

/* `points` are finite and run counter-clockwise, and there are at least 3. Writes the numbers of
 * the corners of count - 2 triangles. If the outline crosses itself, some of them are clockwise.
 * A corner within `margin` of a line is taken to be on it. False if memory runs out. */
bool clip_ears(const point2 *points, uint32_t count, double margin, uint32_t *triangles);

#endif
