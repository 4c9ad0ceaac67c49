/* A click that gives every object in reach: a search of each one alone, and their ranking. */
#ifndef FPK_SELECT_SNAP_ALL_H
#define FPK_SELECT_SNAP_ALL_H

#include "select/snap_state.h"

/* Keeps the best `capacity` hits, and returns how many there are. The state has been started. */
size_t fpki_snap_search_all(fpki_snap_state *state, fpk_hit *hits, size_t capacity);

#endif
