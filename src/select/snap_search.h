/* The search behind forgiving clicks and snaps, for the best visible feature around the cursor. */
#ifndef FPK_SELECT_SNAP_SEARCH_H
#define FPK_SELECT_SNAP_SEARCH_H

#include "select/snap_state.h"

/* Sets up the state for searches around one cursor. The arguments have been checked. */
void fpki_snap_start(fpki_snap_state *state, const fpki_select_context *context, vec2d cursor,
                     double radius);

/* Leaves the answer in state->best. `kinds` is a snap's, or 0 for a click. */
void fpki_snap_search(fpki_snap_state *state, uint32_t kinds);

#endif
