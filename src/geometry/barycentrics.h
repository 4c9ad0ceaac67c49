/* Where a point lies on a primitive, as an fpk_hit gives it. */
#ifndef FPK_GEOMETRY_BARYCENTRICS_H
#define FPK_GEOMETRY_BARYCENTRICS_H

#include "geometry/primitive.h"

/* Returns u and v on a triangle, u alone on a line, and zeros on anything else. Each is from 0 to
 * 1, and exactly one of those at a corner. */
fpk_vec2 fpki_barycentrics(const fpki_primitive *primitive, vec3d point);

#endif
