/* The list of a deformable mesh's unused nodes. */
#ifndef FPK_MESH_FREE_NODES_H
#define FPK_MESH_FREE_NODES_H

#include "mesh/deformation.h"

/* Makes sure that so many are free. If they are not, the nodes and their states move to arrays that
 * are an eighth longer than that needs. Returns false if memory ran out. */
bool fpki_mesh_reserve_nodes(fpk_mesh *mesh, uint32_t count);

/* Returns a node with no children. One must be free. */
uint32_t fpki_mesh_take_node(fpk_mesh *mesh);
void fpki_mesh_free_node(fpk_mesh *mesh, uint32_t index);

#endif
