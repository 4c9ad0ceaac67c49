/* Rebuilds all or part of a deformable mesh from its primitives. Each call returns false, and
 * leaves the BVH as it was, if memory ran out. */
#ifndef FPK_MESH_REBUILD_H
#define FPK_MESH_REBUILD_H

#include "mesh/deformation.h"

/* The new leaves take the old ones' space, and then the spare end of the leaf array. This also
 * fails if that is too short, which sets missing_leaf_units, or if the BVH would be too deep. */
bool fpki_rebuild_subtree(fpk_mesh *mesh, uint32_t index);

/* Takes one step in moving the leaves to a new array, with no gaps between them, and with the
 * missing units spare. The new array's page faults cost more than the copy, so each step takes
 * those of `step_bytes`, and the last only copies. No subtree may be rebuilt between the steps. */
void fpki_compact_leaves(fpk_mesh *mesh, size_t step_bytes);

#endif
