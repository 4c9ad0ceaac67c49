/* Copies vertices from the caller's arrays into a mesh's leaves, and computes every AABB. */
#ifndef FPK_MESH_PACK_H
#define FPK_MESH_PACK_H

#include "bvh/wide_build.h"
#include "mesh/leaf_plan.h"

/* Allocates and writes the leaves of nodes that fpki_wide_collapse has just made from `runs`.
 * Returns false if memory ran out. */
bool fpki_mesh_pack(const fpk_mesh *mesh, fpki_mesh_storage *storage,
                    const fpki_leaf_planner *planner, const fpki_prim_ref *runs, bool has_holes);

#endif
