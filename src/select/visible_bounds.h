/* Bounds the pixels and the depths at which a surface can be hit in a tile. */
#ifndef FPK_SELECT_VISIBLE_BOUNDS_H
#define FPK_SELECT_VISIBLE_BOUNDS_H

#include "select/visible_tile.h"

/* Fills in *surface, and returns about the part of its bounds that falls on the tile. The
 * projection is the surface's own, centred on the tile's middle. */
double fpki_tile_bound_surface(const fpki_depth_tile *tile, const fpki_instance *instance,
                               const fpki_depth_projection *projection, bool has_caps,
                               fpki_tile_object *surface);

#endif
