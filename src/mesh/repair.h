/* Decides what an update rebuilds. Repairs cost in proportion to the vertices that moved, and go to
 * the most worn subtrees first. Without the memory for one, the BVH is slower but correct. */
#ifndef FPK_MESH_REPAIR_H
#define FPK_MESH_REPAIR_H

#include "mesh/deformation.h"

/* Follows a refit. */
void fpki_mesh_repair(fpk_mesh *mesh, size_t moved_count);

#endif
