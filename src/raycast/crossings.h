/* Every point at which a ray crosses the surface of one instance. */
#ifndef FPK_RAYCAST_CROSSINGS_H
#define FPK_RAYCAST_CROSSINGS_H

#include "raycast/search.h"

/* The crossing's normal is in the instance's local space. */
typedef void fpki_crossing_visitor(void *context, const fpki_intersection *crossing);

/* Visits the crossings of the search's ray within its range, in any order and with no filter. Of
 * the triangles that share an edge or a vertex on the ray, it visits those that a ray just beside
 * it would cross, so a closed surface has as many exits as entries. */
void fpki_visit_crossings(const fpki_ray_search *search, const fpki_ray_instance *instance,
                          fpki_crossing_visitor *visit, void *context);

#endif
