/* One pass of a click's or a snap's search over the scene. It is a branch and bound on the distance
 * from the cursor, so its keys and limits are in pixels; negative ones are of depth_order.h. */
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

/* Calls `visit` for each object that is not locked, and may have a visible point within the radius.
 * `visit` may use the state for a click on that object alone. */
void fpki_snap_visit_objects_in_reach(fpki_snap_state *state,
                                      void (*visit)(void *context, uint32_t slot), void *context);

#endif
