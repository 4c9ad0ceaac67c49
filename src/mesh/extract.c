#include "mesh/extract.h"

#include "core/memory.h"
#include "mesh/lanes.h"
#include "mesh/leaf.h"

typedef struct extractor {
    const fpk_mesh *mesh;
    fpki_extract *extract;
    size_t leaf_count, vertex_copy_count; /* in the subtree's leaves */
    fpk_vec3 *positions;
    uint32_t *indices;
    /* An open hash table that finds the copies of a vertex in different leaves. An entry is 0, or
     * 1 more than a vertex of the source. */
    uint32_t *table;
    uint32_t table_bits;
} extractor;

typedef void leaf_visitor(extractor *work, fpki_node_ref ref);

/* This is the order in which a build lays leaves out. */
static void visit_leaves(extractor *work, uint32_t index, leaf_visitor *visit) {
    const fpki_wide_node *node = &work->mesh->storage.nodes[index];
    for (uint32_t lanes = fpki_leaf_child_lanes(node); lanes != 0; lanes &= lanes - 1) {
        visit(work, fpki_lane_ref(node, fpki_lowest_bit(lanes)));
    }
    for (uint32_t lanes = fpki_node_lanes(node); lanes != 0; lanes &= lanes - 1) {
        visit_leaves(work, fpki_lane_node(node, fpki_lowest_bit(lanes)), visit);
    }
}

static void count_leaf(extractor *work, fpki_node_ref ref) {
    work->leaf_count++;
    work->vertex_copy_count += fpki_mesh_leaf(work->mesh, ref).vertex_count;
}

static void add_span(fpki_extract *extract, fpki_leaf_span span) {
    fpki_leaf_span *next = extract->spans + extract->span_count;
    if (extract->span_count > 0 && next[-1].first + next[-1].length == span.first) {
        next[-1].length += span.length;
    } else {
        *next = span;
        extract->span_count++;
    }
}

FPKI_INLINE fpk_vec3 source_position(fpki_leaf leaf, size_t vertex) {
    const fpk_vec3 position = fpki_leaf_vertex(leaf, vertex);
    return position.x == FPKI_MISSING_COORDINATE ? (fpk_vec3){NAN, NAN, NAN} : position;
}

/* Returns the source's vertex for one of a leaf's, and adds it if it is new. */
FPKI_INLINE uint32_t share_vertex(extractor *work, fpki_leaf leaf, size_t vertex) {
    fpki_extract *extract = work->extract;
    const uint32_t number = fpki_leaf_vertex_number(leaf, vertex);
    const uint32_t mask = UINT32_MAX >> (32 - work->table_bits);
    uint32_t slot = number * 0x9E3779B9U >> (32 - work->table_bits);
    for (; work->table[slot] != 0; slot = (slot + 1) & mask) {
        if (extract->vertex_numbers[work->table[slot] - 1] == number) {
            return work->table[slot] - 1;
        }
    }
    const uint32_t added = extract->source.vertex_count++;
    work->table[slot] = added + 1;
    extract->vertex_numbers[added] = number;
    work->positions[added] = source_position(leaf, vertex);
    return added;
}

static void copy_leaf(extractor *work, fpki_node_ref ref) {
    fpki_extract *extract = work->extract;
    const fpki_leaf leaf = fpki_mesh_leaf(work->mesh, ref);
    const fpki_leaf_size size = fpki_leaf_stored_size(leaf);
    add_span(extract, (fpki_leaf_span){ref & ~FPKI_LEAF_BIT, fpki_leaf_units(work->mesh, size)});
    uint32_t shared[FPKI_MAX_LEAF_VERTICES] = {0};
    for (size_t i = 0; i < leaf.vertex_count && work->indices != NULL; i++) {
        shared[i] = share_vertex(work, leaf, i);
    }
    for (size_t i = 0; i < size.count; i++) {
        const size_t primitive = extract->source.primitive_count++;
        extract->ids[primitive] = fpki_leaf_primitive_id(leaf, i);
        for (size_t corner = 0; corner < leaf.corner_count; corner++) {
            const size_t vertex = fpki_leaf_stored_vertex_index(leaf, i, corner);
            if (work->indices != NULL) {
                work->indices[primitive * leaf.corner_count + corner] = shared[vertex];
            } else {
                work->positions[extract->source.vertex_count++] = source_position(leaf, vertex);
            }
        }
    }
}

/* Returns false if memory ran out. */
static bool allocate_arrays(extractor *work, size_t count) {
    const fpk_mesh *mesh = work->mesh;
    while (work->table_bits < 31 &&
           (size_t)1 << work->table_bits < 3 * work->vertex_copy_count / 2) {
        work->table_bits++;
    }
    const size_t table_length = (size_t)1 << work->table_bits;
    const uint64_t shared_length =
        (uint64_t)count * mesh->corner_count + work->vertex_copy_count + table_length;
    const uint64_t length = count + 2 * (uint64_t)work->leaf_count +
                            3 * (uint64_t)work->vertex_copy_count +
                            (mesh->has_vertex_numbers ? shared_length : 0);
    fpki_extract *extract = work->extract;
    extract->word_count = length < SIZE_MAX ? (size_t)length : SIZE_MAX;
    extract->ids = fpki_allocate(&mesh->allocator, extract->word_count, sizeof(uint32_t));
    if (extract->ids == NULL) {
        return false;
    }
    extract->spans = (void *)(extract->ids + count);
    work->positions = (void *)(extract->spans + work->leaf_count);
    if (mesh->has_vertex_numbers) {
        work->indices = (void *)(work->positions + work->vertex_copy_count);
        extract->vertex_numbers = work->indices + count * mesh->corner_count;
        work->table = extract->vertex_numbers + work->vertex_copy_count;
        memset(work->table, 0, table_length * sizeof *work->table);
    }
    return true;
}

bool fpki_extract_subtree(const fpk_mesh *mesh, uint32_t index, fpki_extract *extract) {
    *extract = (fpki_extract){0};
    extractor work = {.mesh = mesh, .extract = extract, .table_bits = 1};
    visit_leaves(&work, index, count_leaf);
    if (!allocate_arrays(&work, mesh->deformation->states[index].stored_count)) {
        return false;
    }
    extract->source = (fpki_mesh_source){.positions = (const char *)work.positions,
                                         .stride = sizeof(fpk_vec3),
                                         .indices = (const char *)work.indices,
                                         .index_type = FPK_INDEX_U32,
                                         .corner_count = mesh->corner_count};
    visit_leaves(&work, index, copy_leaf);
    return true;
}

void fpki_extract_release(const fpk_mesh *mesh, const fpki_extract *extract) {
    fpki_release(&mesh->allocator, extract->ids, extract->word_count, sizeof(uint32_t));
}
