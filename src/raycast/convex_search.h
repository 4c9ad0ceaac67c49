/* Tests a ray against an object that is a box, a sphere or a capsule. */
#ifndef FPK_RAYCAST_CONVEX_SEARCH_H
#define FPK_RAYCAST_CONVEX_SEARCH_H

#include "core/isa.h"
#include "raycast/search.h"

#define fpki_search_convex FPKI_PER_ISA(fpki_search_convex)

/* Offers the search the object's intersections, and returns true if one is a closer hit. */
bool fpki_search_convex(fpki_ray_search *search, const fpki_ray_instance *instance);

#endif
