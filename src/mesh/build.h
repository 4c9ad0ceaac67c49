/* Builds a mesh's BVH and leaves from the caller's arrays. */
#ifndef FPK_MESH_BUILD_H
#define FPK_MESH_BUILD_H

#include "mesh/mesh.h"
#include "mesh/source.h"

/* Replaces the mesh's storage with a new build. A failure leaves the mesh as it was. */
fpk_status fpki_mesh_rebuild(fpk_mesh *mesh, const fpki_mesh_source *source);

void fpki_mesh_storage_release(const fpk_mesh *mesh, const fpki_mesh_storage *storage);

#endif
