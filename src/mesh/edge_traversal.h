/* A traversal of the triangles and lines that have an edge that a snap may see. */
#ifndef FPK_MESH_EDGE_TRAVERSAL_H
#define FPK_MESH_EDGE_TRAVERSAL_H

#include "mesh/traverse.h"

/* `edges` has a bit for each edge that may count, by the corner that it starts at. */
typedef float fpki_edges_visitor(void *query, const fpki_primitive *primitive, uint32_t edges,
                                 float limit);

/* As fpki_mesh_traverse_primitives, but it may skip a primitive whose edges fail the node test.
 * With a crease angle it goes by the mesh's marks, and else it skips the edges that a leaf shows to
 * be flat. That costs about a lookup for each leaf. */
float fpki_mesh_traverse_edges(const fpk_mesh *mesh, fpki_primitive_filter filter, fpki_order order,
                               float limit, fpki_node_test *test, fpki_edges_visitor *visit,
                               void *query);

#endif
