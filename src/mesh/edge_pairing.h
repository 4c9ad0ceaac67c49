/* Marks the edges of a whole mesh, by pairing those that are smooth twins: see edge_marks.h. */
#ifndef FPK_MESH_EDGE_PAIRING_H
#define FPK_MESH_EDGE_PAIRING_H

#include "mesh/leaf.h"

/* Sets all the marks and flags of a mesh that has them. Returns false if memory ran out, in which
 * case they are still right, but more edges have a mark than need one. */
bool fpki_mark_all_edges(fpk_mesh *mesh);

/* Gives each triangle of a leaf a mark on the edges that have no twin there whose unit normal is
 * within `chord` of its own. A sliver gets all three. */
void fpki_mark_leaf_edges(fpki_leaf leaf, float chord, uint8_t marks[FPKI_MAX_LEAF_PRIMITIVES]);

#endif
