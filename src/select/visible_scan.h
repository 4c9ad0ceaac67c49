/* FPK_SELECT_VISIBLE for all objects within one tile. */
#ifndef FPK_SELECT_VISIBLE_SCAN_H
#define FPK_SELECT_VISIBLE_SCAN_H

#include "core/isa.h"
#include "select/visible_tile.h"

typedef struct fpki_visible_kernels {
    /* Clears the tile, and selects what is visible in its part of the region. `frusta` are the
     * region's, for each BVH. */
    /* Returns false if it gave up, and the pixels must be scanned in smaller tiles. */
    bool (*scan_tile)(fpki_depth_tile *tile, const fpki_clip_planes frusta[FPKI_BVH_KINDS]);
} fpki_visible_kernels;

extern const fpki_visible_kernels FPKI_EACH_ISA(fpki_visible_kernels);

#endif
