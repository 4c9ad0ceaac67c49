/* The edges of a lasso that really part its inside from its outside. */
#ifndef FPK_GEOMETRY_LASSO_OUTLINE_H
#define FPK_GEOMETRY_LASSO_OUTLINE_H

#include "geometry/lasso.h"

/* Writes up to `count` edges, in about the order of the points, and leaves the gaps as they are.
 * False if memory ran out. */
bool fpki_lasso_outline(const fpk_allocator *allocator, const fpk_vec2 *points, uint32_t count,
                        fpki_lasso_node *edges);

#endif
