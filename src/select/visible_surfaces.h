/* FPK_SELECT_VISIBLE for surfaces: a pick at each pixel centre, one square tile at a time. */
#ifndef FPK_SELECT_VISIBLE_SURFACES_H
#define FPK_SELECT_VISIBLE_SURFACES_H

#include "select/region_query.h"

/* Selects each object that is the pick at a pixel centre of the region, which is within the
 * viewport. */
void fpki_select_visible_surfaces(const fpki_region_query *query);

#endif
