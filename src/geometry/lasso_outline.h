/* The edges of a lasso that separate its inside from its outside. */
#ifndef FPK_GEOMETRY_LASSO_OUTLINE_H
#define FPK_GEOMETRY_LASSO_OUTLINE_H

#include "geometry/segment_list.h"

/* Writes up to `count` edges, in about the order of the points, and leaves the other entries of
 * `edges` as they are. Returns false if memory ran out. */
bool fpki_lasso_outline(const fpk_allocator *allocator, const fpk_vec2 *points, uint32_t count,
                        fpki_segment2 *edges);

#endif
