/* Draws surfaces into a tile's depths, in floats. A pixel's depth is lowered only where its ray
 * certainly hits, and never below the depth of that hit. So a pixel within rounding of an edge is
 * left as it was, and costs a pick if something that is not yet selected lies behind it. */
#ifndef FPK_SELECT_VISIBLE_RASTER_H
#define FPK_SELECT_VISIBLE_RASTER_H

#include "core/isa.h"
#include "select/visible_tile.h"

#define fpki_draw_faces FPKI_PER_ISA(fpki_draw_faces)
#define fpki_draw_round FPKI_PER_ISA(fpki_draw_round)

/* A surface of the main BVH, as one tile sees it. */
typedef struct fpki_tile_surface {
    fpki_instance instance;
    fpki_depth_projection projection; /* for its local space, centred on the tile's middle */
    fpki_tile_object bounds;
    bool has_caps;
} fpki_tile_surface;

/* Draws a mesh or a box, less what the planes clip away. They are in its local space. Returns
 * false if the surface certainly is at no pixel that was open, and may move its footprint's depth
 * back to that of the faces that may be. */
bool fpki_draw_faces(fpki_depth_tile *tile, fpki_tile_surface *surface,
                     const fpki_clip_planes *clip);

/* Draws a sphere or a capsule that no plane clips. */
void fpki_draw_round(fpki_depth_tile *tile, const fpki_tile_surface *surface);

#endif
