/* Moves strays to the part of a deformable mesh's BVH where they now lie, one at a time. A stray is
 * a piece (mesh/pieces.h) that has jumped out of its leaf's AABB, as a particle does when it is
 * born. No repair of a subtree could move it out of that subtree. */
#ifndef FPK_MESH_REINSERT_H
#define FPK_MESH_REINSERT_H

#include "mesh/deformation.h"

/* Follows a refit of those vertices that omitted strays, and returns how many it moved. One that it
 * has no memory for stays in its leaf, whose AABB grows. */
size_t fpki_reinsert_strays(fpk_mesh *mesh, const uint32_t *numbers, size_t count);

#endif
