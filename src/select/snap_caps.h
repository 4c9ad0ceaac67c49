/* What a click or a snap finds on the outlines of one instance's caps. */
#ifndef FPK_SELECT_SNAP_CAPS_H
#define FPK_SELECT_SNAP_CAPS_H

#include "bvh/traverse.h"
#include "select/snap_state.h"

/* The current instance has caps. `test` is the search's node test, and takes the state.
 * Returns whether any plane crosses the instance. */
bool fpki_snap_offer_caps(fpki_snap_state *state, fpki_node_test *test);

#endif
