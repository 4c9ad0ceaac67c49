/* Changes a deformable mesh's leaves in place. leaf.h gives their layout, and says what a hole is.
 */
#ifndef FPK_MESH_LEAF_EDIT_H
#define FPK_MESH_LEAF_EDIT_H

#include "mesh/leaf.h"

/* Sorts the leaf's holes from its other primitives after its vertices have moved, and returns its
 * padded AABB. */
fpki_aabb fpki_leaf_settle(const fpk_mesh *mesh, fpki_mesh_storage *storage, fpki_node_ref ref);

/* Copies every vertex of a node's leaves from the source, settles them, and sets their AABBs.
 * Returns the number of their primitives that are no holes. */
uint32_t fpki_refit_leaves(fpk_mesh *mesh, fpki_wide_node *node, const fpki_mesh_source *source);

/* Moves each copy that the leaf has of one vertex. The leaf must be settled afterwards. */
void fpki_leaf_move_vertex(fpk_mesh *mesh, fpki_node_ref ref, uint32_t number, f32x4 position);

/* Replaces each primitive's ID and each vertex's number by its entry in a table. */
void fpki_leaf_renumber(const fpk_mesh *mesh, fpki_mesh_storage *storage, fpki_node_ref ref,
                        const uint32_t *ids, const uint32_t *vertex_numbers);

#endif
