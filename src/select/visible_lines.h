/* FPK_SELECT_VISIBLE, for lines and points. */
#ifndef FPK_SELECT_VISIBLE_LINES_H
#define FPK_SELECT_VISIBLE_LINES_H

#include "spatial/frustum_query.h"

/* Takes each object of lines or points that shows somewhere in a region within the viewport. */
void fpki_select_visible_lines(fpki_object_bitsets *bitsets, const fpki_region *region);

#endif
