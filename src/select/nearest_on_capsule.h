/* The point of a sphere or a capsule that is nearest the cursor on the screen. */
#ifndef FPK_SELECT_NEAREST_ON_CAPSULE_H
#define FPK_SELECT_NEAREST_ON_CAPSULE_H

#include "select/cursor_space.h"

/* The aim and the cuts are in the body's space. False if no point is within `limit`, which is at
 * most the query's `radius`. The point is on a flat patch that is within a ten-thousandth of a
 * pixel of the surface. */
bool fpki_nearest_on_capsule(const fpki_instance *instance, const fpki_cursor_space *cursor_space,
                             const fpki_clip_planes *clip, double radius, double limit,
                             fpki_screen_point *spot);

#endif
