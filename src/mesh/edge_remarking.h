/* Keeps a deformable mesh's edge marks right when some vertices move, at a cost in proportion to
 * them. Twins are found by position, so seams may open and close. It allocates nothing. */
#ifndef FPK_MESH_EDGE_REMARKING_H
#define FPK_MESH_EDGE_REMARKING_H

#include "mesh/mesh.h"

/* Returns whether so many moves cost less this way than marking the whole mesh again. */
FPKI_INLINE bool fpki_remarking_pays(const fpk_mesh *mesh, size_t count) {
    return count <= mesh->vertex_count / 64;
}

/* Before the move, marks the edges of the vertices' triangles, and those edges' twins. */
void fpki_mark_edges_around(fpk_mesh *mesh, const uint32_t *numbers, size_t count);

/* After the move, takes the marks from those of the edges that are smooth, and from their twins. */
void fpki_pair_edges_around(fpk_mesh *mesh, const uint32_t *numbers, size_t count);

#endif
