/* The outline of a sphere's or a capsule's cap. It is a curve, with no corner and no midpoint. */
#ifndef FPK_SELECT_CAP_ROUND_H
#define FPK_SELECT_CAP_ROUND_H

#include "select/cap_outline.h"

/* `section` is that of state->cap_plane. */
void fpki_snap_offer_round_outline(fpki_snap_state *state, const fpki_cutting_planes *planes,
                                   const fpki_section *section);

#endif
