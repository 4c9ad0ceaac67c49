/* Builds a deformable mesh's whole BVH anew, for a few times the cost of a refit. It mends what no
 * repair of a subtree can: pieces that have scattered. They are sorted along a Morton curve into
 * new leaves, and those into the lowest nodes. Only the nodes above are built by the SAH. */
#ifndef FPK_MESH_RESORT_H
#define FPK_MESH_RESORT_H

#include "mesh/deformation.h"

/* Returns false, and leaves the BVH as it was, if memory ran out or it would be too deep. */
bool fpki_resort(fpk_mesh *mesh);

#endif
