/* Builds nodes over leaves that are in Morton order. Each lowest node is one cell of that order,
 * and only the nodes above, which are far fewer, are built by the SAH. */
#ifndef FPK_MESH_SORTED_BUILD_H
#define FPK_MESH_SORTED_BUILD_H

#include "mesh/mesh.h"

/* Sets one lane's reference and AABB to those of a leaf. It may run on any worker. */
typedef void fpki_lane_writer(void *context, uint32_t leaf, fpki_wide_node *node, uint32_t lane);

typedef struct fpki_sorted_leaves {
    uint32_t count;
    const uint16_t *depths; /* as fpki_morton_sort gives them */
    fpki_lane_writer *write;
    void *context;
} fpki_sorted_leaves;

/* Sets the storage's nodes, which the caller releases in any case. Returns false if memory ran out.
 */
bool fpki_build_over_sorted(const fpk_mesh *mesh, const fpki_sorted_leaves *leaves,
                            fpki_mesh_storage *storage);

#endif
