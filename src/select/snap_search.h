/* The search behind forgiving clicks and snaps, for the best visible feature around the cursor. */
#ifndef FPK_SELECT_SNAP_SEARCH_H
#define FPK_SELECT_SNAP_SEARCH_H

#include "select/snap_state.h"

/* `kinds` is a snap's, or 0 for a click. The arguments have been checked. */
fpki_snap_candidate fpki_snap_search(const fpki_select_context *context, vec2d cursor,
                                     double radius, uint32_t kinds);

#endif
