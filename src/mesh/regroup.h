/* Rebuilds the nodes of a subtree over its leaves, or over its small subtrees, which stay as they
 * are. It mends a BVH whose parts have moved past one another, and touches no primitive. */
#ifndef FPK_MESH_REGROUP_H
#define FPK_MESH_REGROUP_H

#include "bvh/prim_ref.h"
#include "mesh/deformation.h"

/* Keeps the subtrees of up to `kept_size` primitives. Returns false, and leaves the BVH as it was,
 * if memory ran out or it would be too deep. */
bool fpki_regroup(fpk_mesh *mesh, uint32_t index, uint32_t kept_size);

/* Builds nodes with one leaf for each reference, whose AABB may be empty. A leaf's reference is
 * FPKI_LEAF_BIT and its ID, and no AABB is set. They stay `spare_levels` short of the depth limit.
 * Returns false if memory ran out. */
bool fpki_build_upper_nodes(const fpk_mesh *mesh, fpki_prim_ref *prims, uint32_t count,
                            uint32_t spare_levels, fpki_mesh_storage *built);

#endif
