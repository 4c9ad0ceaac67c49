/* The features of one primitive that a click or a snap can find: its vertices, its midpoints, and
 * the points of its edges and its face that are nearest the cursor. */
#ifndef FPK_SELECT_SNAP_FEATURES_H
#define FPK_SELECT_SNAP_FEATURES_H

#include "select/snap_state.h"

enum { FPKI_ALL_EDGES = 15 };

/* Offers the search those of the kind that the current instance offers. `edges` has a bit for each
 * edge that may count. */
void fpki_snap_offer_features(fpki_snap_state *state, const fpki_primitive *primitive,
                              uint32_t edges);

#endif
