/* The segments that a plane cuts from one mesh, in no order, as a list of their ends. */
#ifndef FPK_SPATIAL_CONTOUR_ENDS_H
#define FPK_SPATIAL_CONTOUR_ENDS_H

#include <fastpick/types.h>

typedef struct fpki_contour_end {
    fpk_vec3 position; /* in world space */
    uint32_t primitive;
} fpki_contour_end;

/* By its triangle's winding, a segment runs from an even end to the next. So `end ^ 1` is the other
 * end of the same segment. The list starts as zeros, but for the allocator. */
typedef struct fpki_contour_ends {
    const fpk_allocator *allocator;
    fpki_contour_end *ends;
    uint32_t count, capacity;
} fpki_contour_ends;

#endif
