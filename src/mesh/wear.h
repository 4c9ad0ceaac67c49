/* Wear is how far refits have degraded a deformable mesh's BVH: the area of its AABBs over the area
 * that a fresh build is expected to have. It guides repairs, and no answer depends on it. */
#ifndef FPK_MESH_WEAR_H
#define FPK_MESH_WEAR_H

#include "bvh/aabb.h"
#include "mesh/deformation.h"

/* Returns the wear of some AABBs, which is 0 if there are none. */
FPKI_INLINE float fpki_wear_ratio(fpki_tier_areas areas) {
    return areas.actual / (areas.expected + 0x1p-60F);
}

/* Returns the wear that a subtree's leaves take with them to new nodes. */
FPKI_INLINE float fpki_kept_leaf_wear(const fpk_mesh *mesh, uint32_t index) {
    return fmaxf(fpki_wear_ratio(mesh->deformation->states[index].wear.tiers[FPKI_LEAF_TIER]), 1);
}

/* Measures one primitive of a node whose leaves have changed. Different nodes may be sampled at the
 * same time. */
void fpki_wear_sample(fpk_mesh *mesh, uint32_t index);

/* Works out a node's wear from its AABBs, and from its children's wear. Returns its AABB. */
fpki_aabb fpki_wear_update(fpk_mesh *mesh, uint32_t index);

/* The same for a node that was just built. Its leaves, which may be old, have that much wear. The
 * root of a repaired subtree has the AABB that it had, and so keeps that AABB's wear. */
void fpki_wear_reset(fpk_mesh *mesh, uint32_t index, float leaf_wear, bool keeps_own);

/* The same for every node, and for the BVH as a whole. */
void fpki_wear_reset_all(fpk_mesh *mesh, float leaf_wear);

/* Takes a subtree as new, though it is not. */
void fpki_wear_forgive(fpk_mesh *mesh, uint32_t index);

/* Measures every node again if the mesh's size, which is the unit of all areas, has changed much.
 */
void fpki_wear_follow_mesh_size(fpk_mesh *mesh);

/* Records that one of the two lower tiers was just built whole. */
void fpki_wear_record_build(fpk_mesh *mesh, fpki_tier tier);

/* Returns such a tier's areas, against what was recorded. Repairs do not reset that, so it also
 * shows what they cannot mend: primitives that have left their subtree. */
fpki_tier_areas fpki_wear_since_build(const fpk_mesh *mesh, fpki_tier tier);

#endif
