/* FPK_SELECT_VISIBLE. */
#ifndef FPK_SELECT_VISIBLE_H
#define FPK_SELECT_VISIBLE_H

#include "select/sweep.h"

/* Takes each surface that is the pick at a pixel centre of the region. The region's window lies
 * within the viewport, for this and the next. */
void fpki_mark_picked(fpki_marks *marks, const fpki_region *region);

/* Takes each object of lines or points that shows somewhere in the region. */
void fpki_mark_unhidden(fpki_marks *marks, const fpki_region *region);

#endif
