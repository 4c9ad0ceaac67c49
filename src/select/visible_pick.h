/* Casts the rays of single pixels of a tile. */
#ifndef FPK_SELECT_VISIBLE_PICK_H
#define FPK_SELECT_VISIBLE_PICK_H

#include "core/isa.h"
#include "select/visible_tile.h"

#define fpki_pick_pixel FPKI_PER_ISA(fpki_pick_pixel)
#define fpki_draw_by_rays FPKI_PER_ISA(fpki_draw_by_rays)

/* Records what fpk_scene_pick gives at a pixel that has not been picked. At priority 0 the tile's
 * list must be complete. */
void fpki_pick_pixel(fpki_depth_tile *tile, fpki_tile_pixel pixel);

/* Lowers a surface's undecided pixels to where their rays hit it. Returns whether any does. */
bool fpki_draw_by_rays(fpki_depth_tile *tile, const fpki_tile_object *surface);

#endif
