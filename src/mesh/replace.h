/* Gives a deformable mesh a whole new BVH, and works out what it keeps about each node. */
#ifndef FPK_MESH_REPLACE_H
#define FPK_MESH_REPLACE_H

#include "mesh/deformation.h"

/* The mesh takes over the storage, whose leaves have that much wear, and releases its old one. If
 * memory runs out, it releases the new one instead, and returns false. */
bool fpki_replace_storage(fpk_mesh *mesh, const fpki_mesh_storage *storage, float leaf_wear);

#endif
