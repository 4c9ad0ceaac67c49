/* FPK_SELECT_VISIBLE, for surfaces. */
#ifndef FPK_SELECT_VISIBLE_SURFACES_H
#define FPK_SELECT_VISIBLE_SURFACES_H

#include "spatial/frustum_query.h"

/* Takes each surface that is the pick at a pixel centre of a region within the viewport. */
void fpki_select_visible_surfaces(fpki_object_bitsets *bitsets, const fpki_region *region);

#endif
