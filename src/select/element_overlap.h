/* The tests of one element against the region. Points are in the instance's local space. */
#ifndef FPK_SELECT_ELEMENT_OVERLAP_H
#define FPK_SELECT_ELEMENT_OVERLAP_H

#include "select/element_query.h"

/* Returns whether no plane cuts the point away, and it is in the region or within reach of it. */
bool fpki_element_point_is_in_region(const fpki_element_query *query, vec3d point);

bool fpki_element_touches(const fpki_element_query *query, const fpki_primitive *element);
bool fpki_element_is_enclosed(const fpki_element_query *query, const fpki_primitive *element);

#endif
