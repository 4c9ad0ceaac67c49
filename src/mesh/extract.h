/* Copies one subtree's primitives out of its leaves, as a small mesh that can be built alone. */
#ifndef FPK_MESH_EXTRACT_H
#define FPK_MESH_EXTRACT_H

#include "mesh/deformation.h"

/* A part of the leaf array, in its units. */
typedef struct fpki_leaf_span {
    uint32_t first, length;
} fpki_leaf_span;

typedef struct fpki_extract {
    fpki_mesh_source source;
    uint32_t *ids, *vertex_numbers; /* the mesh's own, for the source's primitives and vertices */
    fpki_leaf_span *spans;          /* where the subtree's leaves are */
    uint32_t span_count;
    size_t word_count; /* of the one allocation, which starts at `ids` */
} fpki_extract;

/* Returns false if memory ran out. */
bool fpki_extract_subtree(const fpk_mesh *mesh, uint32_t index, fpki_extract *extract);
void fpki_extract_release(const fpk_mesh *mesh, const fpki_extract *extract);

#endif
