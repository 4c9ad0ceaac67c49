/* The validator of a mesh: see bvh/validate.h. */
#ifndef FPK_MESH_VALIDATE_H
#define FPK_MESH_VALIDATE_H

#include "mesh/mesh.h"

/* Checks the BVH as fpki_bvh_validate does. It also checks that each leaf's AABB holds its
 * primitives, that no primitive is lost or stored twice, and that the mesh's bounds are exact.
 * It borrows one bit per primitive from `scratch`. */
const char *fpki_mesh_validate(const fpk_mesh *mesh, const fpk_allocator *scratch);

#endif
