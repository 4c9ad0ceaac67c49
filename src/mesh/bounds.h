/* A mesh's bounding box and sphere, from which scenes get their instances' bounds. */
#ifndef FPK_MESH_BOUNDS_H
#define FPK_MESH_BOUNDS_H

#include "mesh/mesh.h"

/* Sets mesh->local_bounds, and the storage's `bvh` and `bounds`, from the nodes. */
void fpki_mesh_compute_bounds(fpk_mesh *mesh);

#endif
