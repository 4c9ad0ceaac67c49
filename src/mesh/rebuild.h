/* Rebuilds one subtree of a deformable mesh from its primitives. */
#ifndef FPK_MESH_REBUILD_H
#define FPK_MESH_REBUILD_H

#include "mesh/deformation.h"

/* The new leaves take the old ones' space, and then room at the end of the leaf array, which is
 * added to wanted_leaf_units. Returns false, and leaves the BVH as it was, if that room or memory
 * ran out, or if the BVH would be too deep. */
bool fpki_rebuild_subtree(fpk_mesh *mesh, uint32_t index);

#endif
