/* FPK_SELECT_VISIBLE for one surface, within one tile. */
#ifndef FPK_SELECT_VISIBLE_SURFACES_H
#define FPK_SELECT_VISIBLE_SURFACES_H

#include "core/isa.h"
#include "select/visible_tile.h"

#define fpki_draw_surface FPKI_PER_ISA(fpki_draw_surface)
#define fpki_select_surface FPKI_PER_ISA(fpki_select_surface)

/* Lowers the tile's depths by a surface, and lists it if it may be the pick at a pixel that is
 * still to be picked. The list must not be full, and overlays must come first. */
void fpki_draw_surface(fpki_depth_tile *tile, uint32_t slot);

/* Picks a listed surface's undecided pixels, until one of them selects it. */
void fpki_select_surface(fpki_depth_tile *tile, const fpki_tile_object *surface);

#endif
