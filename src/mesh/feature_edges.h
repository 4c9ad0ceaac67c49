/* Decides which parts of a marked edge are feature edges, in a mesh with a crease angle.
 *
 * A part is one unless another triangle continues the surface across it, within the angle. That
 * neighbour is found by position. It may be wound either way, and share only some of the edge, as
 * at a T-junction. But a twin that folds away comes first, so two solids that touch along an edge
 * keep it. */
#ifndef FPK_MESH_FEATURE_EDGES_H
#define FPK_MESH_FEATURE_EDGES_H

#include "geometry/segment.h"
#include "mesh/mesh.h"

/* Returns false if the primitive's edge is certainly no feature edge. */
FPKI_INLINE bool fpki_edge_may_be_feature(const fpk_mesh *mesh, const fpki_primitive *primitive,
                                          uint32_t corner) {
    return mesh->edge_marks == NULL || (mesh->edge_marks[primitive->id] >> corner & 1) != 0;
}

/* Finds the next such part of the edge that starts at `corner`. *done is the fraction of the edge
 * that has been searched, and starts at 0. A line is one part. */
bool fpki_next_feature_piece(const fpk_mesh *mesh, const fpki_primitive *primitive, uint32_t corner,
                             double *done, fpki_segment *piece);

/* Returns whether a snap sees the edge at one of its points. Without a crease angle it does unless
 * the edge is in a flat face. `mesh` is NULL for a box. */
bool fpki_edge_counts_at(const fpk_mesh *mesh, const fpki_primitive *primitive, uint32_t corner,
                         vec3d point);

#endif
