/* What lies across a triangle's edge. Neighbours are found by position, so repeated vertices make
 * no difference. */
#ifndef FPK_MESH_ADJACENCY_H
#define FPK_MESH_ADJACENCY_H

#include "geometry/primitive.h"
#include "mesh/mesh.h"

/* Finds a triangle that has exactly that edge, in that direction. */
bool fpki_mesh_find_edge(const fpk_mesh *mesh, vec3d from, vec3d to, fpki_primitive *triangle);

/* Returns whether a coplanar triangle continues the face across the edge that starts at `corner`,
 * as at a quad's diagonal. A neighbour across a T-junction counts. */
bool fpki_edge_is_flat(const fpk_mesh *mesh, const fpki_primitive *triangle, uint32_t corner);

#endif
