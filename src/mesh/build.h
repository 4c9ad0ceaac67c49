/* Builds a mesh's BVH and leaves from the caller's arrays. */
#ifndef FPK_MESH_BUILD_H
#define FPK_MESH_BUILD_H

#include "bvh/wide_build.h"
#include "mesh/mesh.h"
#include "mesh/source.h"

/* Builds nodes and leaves in the mesh's format, and leaves the mesh itself alone. The storage's
 * `bvh` and `bounds` are left for fpki_mesh_compute_bounds. */
fpk_status fpki_mesh_build(const fpk_mesh *mesh, const fpki_mesh_source *source,
                           fpki_mesh_storage *storage);

/* Builds only the storage's nodes, whose AABBs are left empty, and whose leaves keep their binary
 * references. In a deformable mesh a reference's AABB may be empty. Returns false if memory ran
 * out. */
bool fpki_mesh_build_nodes(const fpk_mesh *mesh, fpki_wide_build_desc desc,
                           fpki_mesh_storage *storage);

void fpki_mesh_storage_release(const fpk_mesh *mesh, const fpki_mesh_storage *storage);

#endif
