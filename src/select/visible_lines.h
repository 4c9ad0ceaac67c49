/* FPK_SELECT_VISIBLE for meshes of lines and points, which no ray can hit. */
#ifndef FPK_SELECT_VISIBLE_LINES_H
#define FPK_SELECT_VISIBLE_LINES_H

#include "select/region_query.h"

/* Selects each such object that has a visible point in the region, which is within the viewport. */
void fpki_select_visible_lines(const fpki_region_query *query);

#endif
