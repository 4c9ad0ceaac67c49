/* Builds a deformable mesh's whole BVH anew in Morton order, for the cost of 2 to 15 refits.
 * It mends what no repair of a subtree can: parts that have scattered. Each call returns false, and
 * leaves the BVH as it was, if memory ran out. */
#ifndef FPK_MESH_RESORT_H
#define FPK_MESH_RESORT_H

#include "mesh/deformation.h"

/* Keeps the leaves as they are, which is enough for parts that each fill one or more. */
bool fpki_resort_leaves(fpk_mesh *mesh);

/* Makes new leaves from the pieces of the old ones: see mesh/pieces.h. */
bool fpki_resort_pieces(fpk_mesh *mesh);

#endif
