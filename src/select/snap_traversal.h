/* One pass of a click's or a snap's search over the scene. It is a branch and bound on the distance
 * from the cursor, so its keys and limits are in pixels. */
#ifndef FPK_SELECT_SNAP_TRAVERSAL_H
#define FPK_SELECT_SNAP_TRAVERSAL_H

#include "select/snap_state.h"

/* Points this many pixels apart count as coincident, since a view matrix's rounding separates them
 * as far. */
#define FPKI_SAME_PIXEL 0x1p-10

/* `kind` is what a snap looks for; a click looks for every kind. If `pick` is not NULL, the pass
 * starts with the faces around that hit, which is the plain pick at the cursor. */
void fpki_snap_run_pass(fpki_snap_state *state, fpki_snap_pass pass, fpk_snap_kind kind,
                        const fpk_hit *pick);

#endif
