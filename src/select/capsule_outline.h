/* The point of a sphere's or a capsule's outline that is nearest the cursor. */
#ifndef FPK_SELECT_CAPSULE_OUTLINE_H
#define FPK_SELECT_CAPSULE_OUTLINE_H

#include "select/cursor_space.h"

typedef enum fpki_outline_result {
    FPKI_OUTLINE_FOUND,
    FPKI_OUTLINE_TOO_FAR,
    /* The shape is under the cursor, is not wholly in front of the eye, or is seen edge on. */
    FPKI_OUTLINE_UNDECIDED
} fpki_outline_result;

/* `space` is in the capsule's local space, and `limit` is in pixels. It sets *nearest only if it
 * finds it. Clip planes are left to the caller. */
fpki_outline_result fpki_nearest_on_outline(const fpk_capsule *capsule,
                                            const fpki_cursor_space *space, double limit,
                                            fpki_screen_point *nearest);

#endif
