/* Measures how much a deformable mesh's AABBs overlap, from a sample. Unlike wear, that tells parts
 * that have mingled from a sheet that has only stretched or folded. */
#ifndef FPK_MESH_OVERLAP_H
#define FPK_MESH_OVERLAP_H

#include "mesh/deformation.h"

/* Returns the number of AABBs that a primitive lies in, over the number that it is stored below. */
float fpki_mesh_overlap(const fpk_mesh *mesh);

#endif
