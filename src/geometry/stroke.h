/* The closed path around a brush's stroke, with round joins and caps. */
#ifndef FPK_GEOMETRY_STROKE_H
#define FPK_GEOMETRY_STROKE_H

#include "geometry/segment_list.h"

/* Adds a path whose winding number is not 0 within `radius` of the polyline. It takes one or more
 * finite points, and a radius above 0. Its arcs are chords, at most 1/32 of a pixel inside the
 * circle; they are coarser if that would take over 256 to a circle, or about 400,000 in all. */
void fpki_stroke_path(const fpk_vec2 *points, uint32_t count, double radius,
                      fpki_segment_list *path);

#endif
