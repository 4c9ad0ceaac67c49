/* A piece is a part of one leaf that moves as a whole, such as a particle: primitives that share
 * vertices, or in an unindexed leaf, consecutive ones that touch. */
#ifndef FPK_MESH_PIECES_H
#define FPK_MESH_PIECES_H

#include "mesh/leaf.h"

typedef struct fpki_piece {
    fpki_node_ref leaf;
    uint16_t primitives; /* a bit for each */
    fpki_leaf_size size;
} fpki_piece;

/* Divides a leaf, holes included, and returns the number of pieces. */
uint32_t fpki_find_pieces(const fpk_mesh *mesh, fpki_node_ref ref, fpki_piece *pieces);

/* Copies pieces of the mesh into one leaf of another storage, and returns its padded AABB. `size`
 * is the sum of theirs. */
fpki_aabb fpki_join_pieces(const fpk_mesh *mesh, const fpki_piece *pieces, uint32_t count,
                           fpki_leaf_size size, fpki_mesh_storage *storage, fpki_node_ref ref);

#endif
