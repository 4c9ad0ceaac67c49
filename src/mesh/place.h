/* Finds where in a deformable mesh's BVH a piece belongs: beside a near leaf, below nodes that need
 * to grow little. The search is by branch and bound. */
#ifndef FPK_MESH_PLACE_H
#define FPK_MESH_PLACE_H

#include "mesh/pieces.h"

/* Finds the location of another leaf with room for the piece, or of an empty lane, and may split
 * nodes to get one. Returns false if that failed. */
bool fpki_find_or_make_place(fpk_mesh *mesh, fpki_piece piece, fpki_aabb bounds,
                             uint32_t *location);

#endif
