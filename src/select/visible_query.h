/* FPK_SELECT_VISIBLE: divides a region into tiles, which the query's workers take in turn. */
#ifndef FPK_SELECT_VISIBLE_QUERY_H
#define FPK_SELECT_VISIBLE_QUERY_H

#include "select/region_query.h"

/* The region is within the viewport. Returns false if memory ran out. */
bool fpki_select_visible(const fpki_region_query *query);

#endif
