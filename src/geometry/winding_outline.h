/* The outline of the area that a closed path fills by the non-zero winding rule. */
#ifndef FPK_GEOMETRY_WINDING_OUTLINE_H
#define FPK_GEOMETRY_WINDING_OUTLINE_H

#include "geometry/segment_list.h"

/* Fills an empty list with edges that bound the same area by the even-odd rule, and have none of it
 * on their other side. Returns false if memory ran out.
 *
 * Only a point within `tolerance` pixels of the true outline may change sides. A path that crosses
 * itself so often that this would take over two million steps, or 262,144 edges, gets a tolerance
 * that fits them: at least its edges' heights, summed, over two million. */
bool fpki_winding_outline(const fpki_segment_list *path, double tolerance,
                          fpki_segment_list *outline);

#endif
