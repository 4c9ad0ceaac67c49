/* Sorts points along a Morton curve (Lauterbach et al. 2009), which groups them several times
 * faster than the SAH does, and a little worse. Each pass fits a new grid to the points of one
 * cell, so that an outlier costs no resolution. */
#ifndef FPK_BVH_MORTON_SORT_H
#define FPK_BVH_MORTON_SORT_H

#include "core/compiler.h"

typedef struct fpki_morton_point {
    float position[3]; /* finite, and within twice FPK_MAX_COORDINATE */
    uint32_t id;
} fpki_morton_point;

/* Sets depths[i] to the number of splits above the one that parts points i - 1 and i, plus 1. It is
 * 0 for the first point, so no cell spans two arrays that were sorted apart. The scratch array has
 * room for all the points. */
void fpki_morton_sort(fpki_morton_point *points, uint32_t count, fpki_morton_point *scratch,
                      uint16_t *depths);

/* Returns the length of the largest cell of up to `limit` points that starts at depths[0].
 * `remaining` points are left from there on, and both numbers are at least 1. */
FPKI_INLINE uint32_t fpki_morton_cell_length(const uint16_t *depths, uint32_t limit,
                                             uint32_t remaining) {
    uint32_t length = 1;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 1; i <= limit && i <= remaining; i++) {
        const uint32_t depth = i < remaining ? depths[i] : 1;
        length = depth <= least ? i : length;
        least = depth <= least ? depth : least;
    }
    return length;
}

#endif
