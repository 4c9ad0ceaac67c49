/* The section of a box, a sphere or a capsule, which is one convex polygon. */
#ifndef FPK_SPATIAL_CONTOUR_SOLID_H
#define FPK_SPATIAL_CONTOUR_SOLID_H

#include "spatial/contour_plane.h"

/* Appends the polygon, if there is one. Where a clip plane cuts it, a side in that plane closes it.
 */
void fpki_append_solid_contour(const fpki_contour_plane *plane, fpki_contour_output *output);

#endif
