/* A mesh's exact AABB and bounding sphere. */
#ifndef FPK_MESH_BOUNDS_H
#define FPK_MESH_BOUNDS_H

#include "mesh/mesh.h"

/* Sets mesh->bounds and mesh->local_bounds from the BVH. */
void fpki_mesh_compute_bounds(fpk_mesh *mesh);

#endif
