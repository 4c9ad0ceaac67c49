/* A validated region of the screen. Every shape but the rectangle is kept as its outline. */
#ifndef FPK_SELECT_REGION_H
#define FPK_SELECT_REGION_H

#include "geometry/lasso.h"

#include <fastpick/select.h>

typedef struct fpki_region {
    fpki_window window; /* the rectangle, or the outline's bounds; a user may narrow it */
    fpki_lasso *lasso;  /* NULL for a rectangle */
} fpki_region;

/* Validates the caller's region, which may be NULL, and prepares it for about `test_count` tests.
 * A window with no area means an empty region, which must not be tested. After an error there is
 * nothing to release. */
fpk_status fpki_region_make(const fpk_allocator *allocator, const fpk_region *desc,
                            uint32_t test_count, fpki_region *region);

/* The same for a lasso that fills by the even-odd rule. */
fpk_status fpki_region_make_even_odd(const fpk_allocator *allocator, const fpk_vec2 *points,
                                     size_t point_count, uint32_t test_count, fpki_region *region);

void fpki_region_release(const fpk_allocator *allocator, fpki_region *region);

FPKI_INLINE bool fpki_region_contains(const fpki_region *region, vec2d point) {
    return fpki_window_contains(&region->window, point) &&
           (region->lasso == NULL || fpki_lasso_contains(region->lasso, point));
}

/* The window may be infinite. */
fpki_overlap fpki_region_overlap_window(const fpki_region *region, fpki_window window);

/* Returns whether a segment, which may be a point, comes within `radius` of the region. */
bool fpki_region_reaches(const fpki_region *region, vec2d a, vec2d b, double radius);

#endif
