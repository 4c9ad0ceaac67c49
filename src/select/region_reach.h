/* FPK_SELECT_TOUCHING for points and lines that are drawn wide, and reach into a region from
 * outside it. */
#ifndef FPK_SELECT_REGION_REACH_H
#define FPK_SELECT_REGION_REACH_H

#include "select/region_query.h"

/* Adds those objects to a selection that already has all whose geometry touches the region. */
void fpki_select_by_reach(const fpki_region_query *query);

#endif
