/* FPK_SELECT_VISIBLE for one mesh of lines or points, which no ray can hit, within one tile. */
#ifndef FPK_SELECT_VISIBLE_LINES_H
#define FPK_SELECT_VISIBLE_LINES_H

#include "core/isa.h"
#include "select/visible_tile.h"

#define fpki_select_lines FPKI_PER_ISA(fpki_select_lines)

/* Selects the object if it has a visible point on the tile that reaches the region. `frustum` is
 * the region's, in world space, and the tile's depths are for the object's priority. */
void fpki_select_lines(fpki_depth_tile *tile, const fpki_clip_planes *frustum, uint32_t slot);

#endif
