/* Copies corners from the caller's arrays into a mesh's leaves. */
#ifndef FPK_MESH_PACK_H
#define FPK_MESH_PACK_H

#include "bvh/prim_ref.h"
#include "mesh/mesh.h"
#include "mesh/source.h"

/* Writes the leaves of a new BVH, from the primitives in the order that the builder left them. */
void fpki_mesh_pack(fpki_mesh_storage *storage, const fpki_mesh_source *source,
                    const fpki_prim_ref *prims, const fpk_jobs *jobs);

/* Rewrites the leaves' corners and every AABB. Every vertex in use must be usable. */
void fpki_mesh_refit(fpki_mesh_storage *storage, const fpki_mesh_source *source,
                     const fpk_jobs *jobs);

#endif
