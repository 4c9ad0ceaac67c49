/* Finds the triangles that show at a pixel centre of the region, by picking each. */
#ifndef FPK_SELECT_ELEMENT_PIXELS_H
#define FPK_SELECT_ELEMENT_PIXELS_H

#include "select/element_query.h"
#include "spatial/element_set.h"

/* Returns a bound on the keys that fpki_add_picked_triangles adds. */
uint64_t fpki_picked_pixel_count(const fpki_element_query *query);

/* Returns false if memory ran out. */
bool fpki_add_picked_triangles(const fpki_element_query *query, fpki_element_set *set);

#endif
