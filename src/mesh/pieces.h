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

FPKI_INLINE fpki_piece fpki_whole_leaf(const fpk_mesh *mesh, fpki_node_ref ref) {
    const fpki_leaf_size size = fpki_leaf_stored_size(fpki_mesh_leaf(mesh, ref));
    return (fpki_piece){ref, (uint16_t)((1U << size.count) - 1), size};
}

/* Divides a leaf, holes included, and returns the number of pieces. */
uint32_t fpki_find_pieces(const fpk_mesh *mesh, fpki_node_ref ref, fpki_piece *pieces);

/* Copies pieces of the mesh into one new leaf of a storage, and returns its padded AABB. `size`
 * is the sum of theirs. */
fpki_aabb fpki_join_pieces(const fpk_mesh *mesh, const fpki_piece *pieces, uint32_t count,
                           fpki_leaf_size size, fpki_mesh_storage *storage, fpki_node_ref ref);

#endif
