/* Whether a point is inside a triangle mesh, which may have holes. */
#ifndef FPK_SPATIAL_CONTAINMENT_H
#define FPK_SPATIAL_CONTAINMENT_H

#include "mesh/mesh.h"

/* The point is finite. One on the surface is inside. */
bool fpki_mesh_encloses(const fpk_mesh *mesh, fpk_vec3 point);

#endif
