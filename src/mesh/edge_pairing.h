/* Marks the edges of a whole mesh, by pairing those that are smooth twins: see edge_marks.h. */
#ifndef FPK_MESH_EDGE_PAIRING_H
#define FPK_MESH_EDGE_PAIRING_H

#include "mesh/leaf.h"

/* Sets all the marks and flags of a mesh that has them. Returns false if memory ran out, in which
 * case they are still right, but more edges have a mark than need one. */
bool fpki_mark_all_edges(fpk_mesh *mesh);

/* For a mesh with no crease angle, marks the edges of a leaf's triangles that have no twin there
 * whose unit normal is within `chord` of their own. In such a mesh a sliver's edges may count, so
 * it gets all three marks. */
void fpki_mark_leaf_edges(fpki_leaf leaf, float chord, uint8_t marks[FPKI_MAX_LEAF_PRIMITIVES]);

#endif
