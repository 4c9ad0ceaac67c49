/* Finds the point of a sphere or a capsule that is nearest the cursor on the screen. */
#ifndef FPK_SELECT_NEAREST_ON_CAPSULE_H
#define FPK_SELECT_NEAREST_ON_CAPSULE_H

#include "select/context.h"
#include "select/cursor_space.h"

/* `space` and `clip` are in the instance's local space. Returns false if no point is within `limit`
 * pixels, which is at most the query's `radius`. The point lies on a flat patch within a
 * ten-thousandth of a pixel of the surface. */
bool fpki_nearest_on_capsule(const fpki_select_context *context, const fpki_instance *instance,
                             const fpki_cursor_space *space, const fpki_clip_planes *clip,
                             double radius, double limit, fpki_screen_point *nearest);

#endif
