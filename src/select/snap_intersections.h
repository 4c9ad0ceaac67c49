/* The points at which an edge meets another edge, pierces a surface, or comes out of a cap. */
#ifndef FPK_SELECT_SNAP_INTERSECTIONS_H
#define FPK_SELECT_SNAP_INTERSECTIONS_H

#include "select/snap_edge.h"

/* Offers those of an edge of the current instance that are in range. They are points of that edge,
 * and what it meets there must pass the query's filters too. */
void fpki_snap_offer_intersections(fpki_snap_state *state, const fpki_primitive *primitive,
                                   const fpki_edge_in_reach *edge);

#endif
