/* Keeps room for new leaves at the end of a deformable mesh's leaf array. It closes the gaps that
 * old ones leave, or lengthens the array, a little at a time. */
#ifndef FPK_MESH_LEAF_SPACE_H
#define FPK_MESH_LEAF_SPACE_H

#include "mesh/deformation.h"

/* Returns the units that are spare at the end. */
size_t fpki_leaf_room(const fpk_mesh *mesh);

/* Turns some units, which may be none, into a gap. */
void fpki_free_leaf_units(fpk_mesh *mesh, size_t first, size_t units);

/* Does the share of the work that is due for taking `units` from the end, and returns the bytes
 * that it went through. Leaves may move, but keep their locations. Room may still be short after
 * it. */
size_t fpki_reclaim_leaf_room(fpk_mesh *mesh, size_t units);

#endif
