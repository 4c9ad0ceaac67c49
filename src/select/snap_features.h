/* The features of one primitive that a click or a snap can find: its vertices, its midpoints, and
 * the points of its edges and its face that are nearest the cursor. */
#ifndef FPK_SELECT_SNAP_FEATURES_H
#define FPK_SELECT_SNAP_FEATURES_H

#include "select/snap_state.h"

/* Offers the search those of the kind that the current instance offers. */
void fpki_snap_offer_features(fpki_snap_state *state, const fpki_primitive *primitive);

#endif
