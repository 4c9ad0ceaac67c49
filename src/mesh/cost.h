/* The quality of a mesh's BVH, which tells when refits have degraded it. */
#ifndef FPK_MESH_COST_H
#define FPK_MESH_COST_H

#include "mesh/mesh.h"

/* Returns a SAH-like cost: the area of the AABBs relative to that of the primitives. Scaling the
 * mesh does not change it. */
double fpki_mesh_cost(const fpk_mesh *mesh);

#endif
