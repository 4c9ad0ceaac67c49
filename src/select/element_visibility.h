/* Marks the listed leaves' elements that have a sample that nothing hides. A triangle's pixels are
 * left to element_pixels.h. */
#ifndef FPK_SELECT_ELEMENT_VISIBILITY_H
#define FPK_SELECT_ELEMENT_VISIBILITY_H

#include "select/element_query.h"

/* It may reorder the leaves. Returns false if memory ran out. */
bool fpki_mark_visible_elements(fpki_element_query *query);

#endif
