/* Decides what an update rebuilds. Repairs cost in proportion to the vertices that moved, and go to
 * the most worn subtrees first. A large update may instead sort the whole mesh. Without the memory
 * for either, the BVH is slower but correct. */
#ifndef FPK_MESH_REPAIR_H
#define FPK_MESH_REPAIR_H

#include "mesh/deformation.h"

/* Returns whether an update may sort the whole mesh. A smaller one reinserts its strays, which at
 * this size would take about as long. */
FPKI_INLINE bool fpki_update_is_large(const fpk_mesh *mesh, size_t moved_count) {
    return moved_count > mesh->vertex_count / 50;
}

/* Follows a refit, and the reinsertion of so many strays. */
void fpki_mesh_repair(fpk_mesh *mesh, size_t moved_count, size_t reinserted_count);

#endif
