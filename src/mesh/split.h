/* Frees lanes in a deformable mesh's full node by moving half of its children to a new one, as a
 * B-tree does. */
#ifndef FPK_MESH_SPLIT_H
#define FPK_MESH_SPLIT_H

#include "mesh/deformation.h"

/* The new node is a sibling if the parent has room, or else a child if that makes this node no
 * taller. Otherwise the parent is split instead, and the call must be repeated. Returns false, and
 * changes no node, if memory ran out or the BVH would be too deep. */
bool fpki_split_node(fpk_mesh *mesh, uint32_t index);

#endif
