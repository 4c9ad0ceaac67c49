#include "mesh/leaf.h"

#include "core/memory.h"

enum {
    /* The array ends in this much padding, so that whole SIMD loads of any leaf stay inside. */
    ARRAY_PADDING = 64,
    /* Padding is filled with this byte, and corner indices have this bit set, so that every word of
     * them has FPKI_STORED_NUMBER_BIT. */
    PADDING_BYTE = FPKI_STORED_NUMBER_BIT >> 24,
    CORNER_INDICES_BIT = FPKI_STORED_NUMBER_BIT >> 16
};

bool fpki_leaf_array_allocate(const fpk_mesh *mesh, fpki_mesh_storage *storage, size_t units) {
    const size_t padded_units = units + ARRAY_PADDING / FPKI_NODE_REF_UNIT;
    storage->leaf_data = fpki_allocate(&mesh->allocator, padded_units, FPKI_NODE_REF_UNIT);
    if (storage->leaf_data == NULL) {
        return false;
    }
    storage->leaf_bytes = padded_units * FPKI_NODE_REF_UNIT;
    memset(storage->leaf_data + units * FPKI_NODE_REF_UNIT, PADDING_BYTE, ARRAY_PADDING);
    return true;
}

void fpki_leaf_array_release(const fpk_mesh *mesh, const fpki_mesh_storage *storage) {
    fpki_release(&mesh->allocator, storage->leaf_data, storage->leaf_bytes, 1);
}

static float *writable_rows(fpki_mesh_storage *storage, fpki_node_ref ref) {
    return (float *)(void *)(storage->leaf_data + fpki_leaf_offset(ref)) + 1;
}

/* Writes one vertex, and returns the bounds extended by it. */
FPKI_INLINE fpki_aabb set_vertex(float *rows, size_t vertex_count, size_t vertex, f32x4 position,
                                 fpki_aabb bounds) {
    rows[vertex] = f32x4_x(position);
    rows[vertex_count + vertex] = f32x4_x(F32X4_BROADCAST(position, 1));
    rows[2 * vertex_count + vertex] = f32x4_x(F32X4_BROADCAST(position, 2));
    return f32x8_max(bounds, fpki_aabb_make(position, position));
}

FPKI_INLINE void set_number(float *word, uint32_t number) {
    const uint32_t stored = number | FPKI_STORED_NUMBER_BIT;
    memcpy(word, &stored, sizeof stored);
}

static uint8_t corners_offset(const fpk_mesh *mesh, fpki_leaf_size size) {
    return fpki_leaf_size_is_indexed(size, mesh->corner_count)
               ? (uint8_t)fpki_leaf_numbers_end(mesh, size)
               : 0;
}

fpki_aabb fpki_leaf_write(const fpk_mesh *mesh, fpki_mesh_storage *storage, fpki_node_ref ref,
                          const fpki_leaf_contents *contents, const fpki_mesh_source *source) {
    const fpki_leaf_size size = contents->size;
    const uint8_t header[sizeof(float)] = {size.count, size.vertex_count,
                                           corners_offset(mesh, size), PADDING_BYTE};
    uint8_t *start = storage->leaf_data + fpki_leaf_offset(ref);
    memset(start + (size_t)(fpki_leaf_units(mesh, size) - 1) * FPKI_NODE_REF_UNIT, PADDING_BYTE,
           FPKI_NODE_REF_UNIT);
    memcpy(start, header, sizeof header);

    const fpki_leaf leaf = fpki_leaf_at(storage, ref, mesh->corner_count);
    float *rows = writable_rows(storage, ref);
    fpki_aabb bounds = fpki_aabb_empty();
    for (size_t i = 0; i < leaf.vertex_count; i++) {
        const uint32_t number = contents->vertex_numbers[i];
        bounds = set_vertex(rows, leaf.vertex_count, i, fpki_source_vertex(source, number), bounds);
        if (mesh->has_vertex_numbers) {
            set_number(rows + fpki_leaf_vertex_numbers_offset(leaf) + i, number);
        }
    }
    uint16_t *corner_indices = (uint16_t *)(void *)(rows + leaf.corners_offset);
    for (size_t i = 0; i < leaf.count; i++) {
        set_number(rows + fpki_leaf_ids_offset(leaf) + i, contents->ids[i]);
        if (fpki_leaf_is_indexed(leaf)) {
            corner_indices[i] = contents->corner_indices[i] | CORNER_INDICES_BIT;
        }
    }
    return bounds;
}

fpki_aabb fpki_leaf_refit(fpki_mesh_storage *storage, fpki_node_ref ref,
                          const fpki_mesh_source *source) {
    const fpki_leaf leaf = fpki_leaf_at(storage, ref, source->corner_count);
    float *rows = writable_rows(storage, ref);
    fpki_aabb bounds = fpki_aabb_empty();
    if (source->indices != NULL) {
        for (size_t i = 0; i < leaf.vertex_count; i++) {
            const f32x4 position = fpki_source_vertex(source, fpki_leaf_vertex_number(leaf, i));
            bounds = set_vertex(rows, leaf.vertex_count, i, position, bounds);
        }
        return bounds;
    }
    for (size_t i = 0; i < leaf.count; i++) {
        const uint32_t first_number = fpki_leaf_primitive_id(leaf, i) * leaf.corner_count;
        for (uint32_t corner = 0; corner < leaf.corner_count; corner++) {
            bounds = set_vertex(rows, leaf.vertex_count, fpki_leaf_vertex_index(leaf, i, corner),
                                fpki_source_vertex(source, first_number + corner), bounds);
        }
    }
    return bounds;
}

static bool has_valid_counts(fpki_leaf leaf) {
    return fpki_leaf_is_indexed(leaf)
               ? leaf.count <= FPKI_MAX_LEAF_PRIMITIVES &&
                     leaf.vertex_count <= FPKI_MAX_SHARED_VERTICES
               : leaf.count > 0 && leaf.count <= FPKI_MAX_UNINDEXED_PRIMITIVES &&
                     leaf.vertex_count == leaf.count * leaf.corner_count;
}

bool fpki_leaf_is_well_formed(const fpk_mesh *mesh, fpki_node_ref ref) {
    const size_t units = (mesh->storage.leaf_bytes - ARRAY_PADDING) / FPKI_NODE_REF_UNIT;
    const size_t first = ref & ~FPKI_LEAF_BIT;
    if (first >= units) {
        return false;
    }
    const fpki_leaf leaf = fpki_mesh_leaf(mesh, ref);
    const fpki_leaf_size size = {(uint8_t)leaf.count, (uint8_t)leaf.vertex_count};
    bool is_valid = leaf.corners_offset == corners_offset(mesh, size) && has_valid_counts(leaf) &&
                    fpki_leaf_units(mesh, size) <= units - first;
    for (size_t i = 0; is_valid && i < (size_t)leaf.count * leaf.corner_count; i++) {
        is_valid = fpki_leaf_vertex_index(leaf, i % leaf.count, i / leaf.count) < leaf.vertex_count;
    }
    const size_t number_count = mesh->has_vertex_numbers ? leaf.vertex_count : 0;
    for (size_t i = 0; is_valid && i < number_count; i++) {
        is_valid = fpki_leaf_vertex_number(leaf, i) < mesh->vertex_count;
    }
    return is_valid;
}
