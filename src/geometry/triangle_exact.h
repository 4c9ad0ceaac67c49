/* The ray-triangle test in exact arithmetic, about a hundred times slower than that in double. */
#ifndef FPK_GEOMETRY_TRIANGLE_EXACT_H
#define FPK_GEOMETRY_TRIANGLE_EXACT_H

#include "geometry/intersection.h"

/* Returns whether the ray hits, and then fills in all of *intersection but the primitive. */
bool fpki_intersect_triangle_exactly(const fpki_ray3d *ray, const fpk_vec3 corners[3],
                                     fpki_intersection *intersection);

#endif
