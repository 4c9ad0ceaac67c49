#include "mesh/pieces.h"

#include "mesh/leaf_edit.h"

/* A loop that is inlined with this leaf knows its number of corners. */
FPKI_INLINE fpki_leaf as_triangles(fpki_leaf leaf) {
    leaf.corner_count = 3;
    return leaf;
}

/* Finds the connected components. Each primitive absorbs those that it shares a vertex with. */
FPKI_INLINE uint32_t find_in_indexed(fpki_leaf leaf, fpki_node_ref ref, fpki_piece *pieces) {
    enum { PRIMITIVE_BITS = FPKI_MAX_SHARED_VERTICES, VERTEX_MASK = (1 << PRIMITIVE_BITS) - 1 };
    /* Each has a bit for each of its vertices, and above those, for each of its primitives. */
    uint32_t components[FPKI_MAX_LEAF_PRIMITIVES];
    uint32_t count = 0;
    for (uint32_t i = 0, end = fpki_leaf_stored_count(leaf); i < end; i++) {
        const uint32_t vertices = fpki_leaf_primitive_vertices(leaf, i);
        uint32_t joined = vertices | 1U << (PRIMITIVE_BITS + i);
        uint32_t kept_count = 0;
        for (uint32_t k = 0; k < count; k++) {
            const uint32_t is_apart = (components[k] & vertices) == 0;
            joined |= components[k] & (is_apart - 1);
            components[kept_count] = components[k];
            kept_count += is_apart;
        }
        components[kept_count] = joined;
        count = kept_count + 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t primitives = components[i] >> PRIMITIVE_BITS;
        pieces[i] = (fpki_piece){ref,
                                 (uint16_t)primitives,
                                 {(uint8_t)fpki_count_bits(primitives),
                                  (uint8_t)fpki_count_bits(components[i] & VERTEX_MASK)}};
    }
    return count;
}

/* Returns a bit for each triangle of an unindexed leaf that has a corner where the next one has its
 * first or second, as it must if they share an edge. */
static uint32_t find_touching(fpki_leaf leaf) {
    uint32_t touching = 0;
    for (size_t i = 0; i < 6; i++) {
        uint32_t same = 0xFF;
        for (size_t axis = 0; axis < 3; axis++) {
            same &= f32x8_eq(fpki_leaf_vertex_row(leaf, axis, i % 3 * leaf.count),
                             fpki_leaf_vertex_row(leaf, axis, i / 3 * leaf.count + 1));
        }
        touching |= same;
    }
    return touching & fpki_leaf_lanes(leaf) >> 1;
}

static uint32_t find_in_unindexed(fpki_leaf leaf, fpki_node_ref ref, fpki_piece *pieces) {
    const uint32_t touching = leaf.corner_count == 3 ? find_touching(leaf) : 0;
    uint32_t count = 0;
    for (uint32_t i = 0, end = fpki_leaf_stored_count(leaf); i < end;) {
        const uint32_t length = 1 + (touching >> i & 1);
        pieces[count++] = (fpki_piece){ref,
                                       (uint16_t)((2 * length - 1) << i),
                                       {(uint8_t)length, (uint8_t)(length * leaf.corner_count)}};
        i += length;
    }
    return count;
}

uint32_t fpki_find_pieces(const fpk_mesh *mesh, fpki_node_ref ref, fpki_piece *pieces) {
    const fpki_leaf leaf = fpki_mesh_leaf(mesh, ref);
    if (!fpki_leaf_is_indexed(leaf)) {
        return find_in_unindexed(leaf, ref, pieces);
    }
    return leaf.corner_count == 3 ? find_in_indexed(as_triangles(leaf), ref, pieces)
                                  : find_in_indexed(leaf, ref, pieces);
}

/* ---- Joining. */

typedef struct leaf_writer {
    fpki_leaf leaf;
    float *rows;
    float *vertex_numbers;        /* NULL if the mesh keeps none */
    uint32_t count, vertex_count; /* so far */
} leaf_writer;

FPKI_INLINE void copy_vertex(const leaf_writer *writer, size_t to, fpki_leaf old,
                             size_t old_numbers, size_t from) {
    fpki_leaf_set_vertex(writer->rows, writer->leaf.vertex_count, to,
                         fpki_leaf_load_vertex(old, from));
    if (writer->vertex_numbers != NULL) {
        fpki_leaf_set_number(writer->vertex_numbers + to,
                             fpki_leaf_number_at(old, old_numbers + from));
    }
}

FPKI_INLINE void append_piece(leaf_writer *writer, fpki_leaf old, uint32_t primitives) {
    const fpki_leaf leaf = writer->leaf;
    const size_t old_numbers = fpki_leaf_vertex_numbers_offset(old);
    uint8_t new_vertices[FPKI_MAX_LEAF_VERTICES] = {0}; /* 1 more than the index, once copied */
    for (; primitives != 0; primitives &= primitives - 1, writer->count++) {
        const uint32_t primitive = fpki_lowest_bit(primitives);
        fpki_leaf_set_number(writer->rows + fpki_leaf_ids_offset(leaf) + writer->count,
                             fpki_leaf_primitive_id(old, primitive));
        uint32_t indices = 0;
        for (size_t corner = 0; corner < old.corner_count; corner++) {
            const size_t from = fpki_leaf_stored_vertex_index(old, primitive, corner);
            if (!fpki_leaf_is_indexed(leaf)) {
                copy_vertex(writer, corner * leaf.count + writer->count, old, old_numbers, from);
                continue;
            }
            if (new_vertices[from] == 0) {
                copy_vertex(writer, writer->vertex_count, old, old_numbers, from);
                new_vertices[from] = (uint8_t)++writer->vertex_count;
            }
            indices |= (new_vertices[from] - 1U) << FPKI_CORNER_INDEX_BITS * corner;
        }
        if (fpki_leaf_is_indexed(leaf)) {
            fpki_leaf_set_corner_indices(writer->rows, leaf, writer->count, indices);
        }
    }
}

fpki_aabb fpki_join_pieces(const fpk_mesh *mesh, const fpki_piece *pieces, uint32_t count,
                           fpki_leaf_size size, fpki_mesh_storage *storage, fpki_node_ref ref) {
    if (count == 1 && size.count == fpki_leaf_stored_count(fpki_mesh_leaf(mesh, pieces->leaf))) {
        fpki_leaf_copy(storage, ref, &mesh->storage, pieces->leaf, fpki_leaf_units(mesh, size));
        return fpki_leaf_settle(mesh, storage, ref);
    }
    leaf_writer writer = {.leaf = fpki_leaf_begin(mesh, storage, ref, size),
                          .rows = fpki_leaf_writable_rows(storage, ref)};
    if (mesh->has_vertex_numbers) {
        writer.vertex_numbers = writer.rows + fpki_leaf_vertex_numbers_offset(writer.leaf);
    }
    for (uint32_t i = 0; i < count; i++) {
        const fpki_leaf old = fpki_mesh_leaf(mesh, pieces[i].leaf);
        if (old.corner_count == 3) {
            append_piece(&writer, as_triangles(old), pieces[i].primitives);
        } else {
            append_piece(&writer, old, pieces[i].primitives);
        }
    }
    return fpki_leaf_settle(mesh, storage, ref);
}
