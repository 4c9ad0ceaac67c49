/* The edges along which two caps of one solid meet. Their ends are corners of both outlines. */
#ifndef FPK_SELECT_CAP_SEAMS_H
#define FPK_SELECT_CAP_SEAMS_H

#include "select/cap_outline.h"

/* Offers those of two of the cutting planes, by their numbers in the query. It sets
 * state->cap_plane to one that faces the eye, if either does. */
void fpki_snap_offer_seams(fpki_snap_state *state, const fpki_cutting_planes *planes,
                           uint32_t first, uint32_t second);

#endif
