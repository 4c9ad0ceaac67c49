/* The objects that may show in a tile. Each column and each row of cells has a bit for each surface
 * that reaches it, so the surfaces at a pixel are found with no traversal of the scene. */
#ifndef FPK_SELECT_VISIBLE_LIST_H
#define FPK_SELECT_VISIBLE_LIST_H

#include "select/visible_footprint.h"

/* In a tile with more objects than this, it is quicker to pick every pixel. */
enum { FPKI_MAX_TILE_OBJECTS = 2048, FPKI_TILE_LIST_WORDS = FPKI_MAX_TILE_OBJECTS / 64 };

typedef struct fpki_tile_object {
    uint32_t slot;
    fpki_footprint footprint; /* of a surface */
    float farthest;           /* about the depth at which a surface ends */
    fpki_band band;
    bool is_cut; /* a section plane may pass through the surface */
} fpki_tile_object;

typedef struct fpki_tile_list {
    uint32_t count;
    uint32_t undrawn_count; /* of surfaces that have lowered no depths */
    uint32_t overlay_count; /* these come first */
    uint64_t in_cells[FPKI_TILE_LIST_WORDS][2][FPKI_CELLS_ACROSS]; /* by axis */
    fpki_tile_object objects[FPKI_MAX_TILE_OBJECTS];
} fpki_tile_list;

FPKI_INLINE void fpki_tile_list_clear(fpki_tile_list *list) {
    list->count = list->undrawn_count = list->overlay_count = 0;
}

/* Adds lines or points, for which only the slot is set. The list must not be full. */
FPKI_INLINE void fpki_tile_list_add(fpki_tile_list *list, const fpki_tile_object *object) {
    if (list->count % 64 == 0) {
        memset(list->in_cells[list->count / 64], 0, sizeof list->in_cells[0]);
    }
    list->objects[list->count++] = *object;
}

FPKI_INLINE void fpki_tile_list_add_surface(fpki_tile_list *list, const fpki_tile_object *surface) {
    const uint32_t index = list->count;
    fpki_tile_list_add(list, surface);
    for (size_t axis = 0; axis < 2; axis++) {
        for (int32_t cell = surface->footprint.min[axis] / FPKI_CELL_SIDE;
             cell * FPKI_CELL_SIDE <= surface->footprint.max[axis]; cell++) {
            list->in_cells[index / 64][axis][cell] |= (uint64_t)1 << index % 64;
        }
    }
}

/* Returns which of the 64 objects of a word are surfaces that reach a pixel's cell. */
FPKI_INLINE uint64_t fpki_tile_list_near(const fpki_tile_list *list, uint32_t word,
                                         fpki_tile_pixel pixel) {
    return list->in_cells[word][0][pixel.x / FPKI_CELL_SIDE] &
           list->in_cells[word][1][pixel.y / FPKI_CELL_SIDE];
}

#endif
