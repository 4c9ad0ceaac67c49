#include "mesh/leaf_plan.h"

#include "mesh/runs.h"

enum {
    HASH_BITS = 12,
    MAX_IDS = FPKI_MAX_LEAF_PRIMITIVES + FPKI_MAX_RUN_LENGTH,
    MAX_CORNERS = 3 * FPKI_MAX_LEAF_PRIMITIVES
};

/* Corners with equal keys are one vertex. A key is the bits of a position, or a vertex's number. A
 * hash collision only stores a vertex more than once, so the table needs no probing. */
typedef struct corner_table {
    uint64_t low_keys[MAX_CORNERS];
    uint32_t high_keys[MAX_CORNERS];
    uint16_t hashes[MAX_CORNERS];
    uint8_t first_with_hash[1 << HASH_BITS]; /* only entries that were written are read */
} corner_table;

typedef struct corner_key {
    uint64_t low;
    uint32_t high;
} corner_key;

FPKI_INLINE corner_key position_key(const fpki_mesh_source *source, uint32_t number) {
    const char *position = source->positions + number * source->stride;
    corner_key key = {0};
    memcpy(&key.low, position, sizeof key.low);
    memcpy(&key.high, position + sizeof key.low, sizeof key.high);
    return key;
}

/* The high bits are the well-mixed ones. */
FPKI_INLINE uint64_t hash_key(corner_key key) {
    return (key.low + key.high * 0xC2B2AE3D27D4EB4FU) * 0x9E3779B97F4A7C15U;
}

FPKI_INLINE void add_corner(corner_table *table, size_t corner, const fpki_mesh_source *source,
                            uint32_t number, bool by_number) {
    const corner_key key = by_number ? (corner_key){number, 0} : position_key(source, number);
    const size_t hash = (size_t)(hash_key(key) >> (64 - HASH_BITS));
    if (!by_number) {
        table->high_keys[corner] = key.high;
    }
    table->low_keys[corner] = key.low;
    table->hashes[corner] = (uint16_t)hash;
    table->first_with_hash[hash] = (uint8_t)corner;
}

/* Returns the first corner that is the same vertex as this one. */
FPKI_INLINE size_t first_equal(const corner_table *table, size_t corner, bool by_number) {
    const size_t first = table->first_with_hash[table->hashes[corner]];
    uint64_t difference = table->low_keys[first] ^ table->low_keys[corner];
    if (!by_number) {
        difference |= table->high_keys[first] ^ table->high_keys[corner];
    }
    return FPKI_UNLIKELY(difference != 0) ? corner : first;
}

/* Plans an indexed leaf, and returns its number of vertices. The plan is junk if that is too many.
 */
FPKI_INLINE uint32_t share_vertices(const fpki_leaf_planner *planner, const fpki_mesh_source source,
                                    const uint32_t *ids, size_t count, bool by_number) {
    corner_table table;
    /* This goes backwards, so that the first corner with each hash is written last. */
    for (size_t i = count; i-- > 0;) {
        const size_t id = ids[i];
        for (size_t k = source.corner_count; k-- > 0;) {
            add_corner(&table, i * source.corner_count + k, &source,
                       fpki_source_corner(&source, id, k), by_number);
        }
    }
    uint16_t *corner_indices = planner->corner_indices;
    uint32_t vertex_of_first[MAX_CORNERS];
    uint32_t vertex_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t indices = 0;
        for (size_t k = 0; k < source.corner_count; k++) {
            const size_t corner = i * source.corner_count + k;
            const size_t first = first_equal(&table, corner, by_number);
            vertex_of_first[corner] = vertex_count;
            indices |= vertex_of_first[first] << FPKI_CORNER_INDEX_BITS * k;
            vertex_count += first == corner;
        }
        corner_indices[ids[i]] = (uint16_t)indices;
    }
    return vertex_count;
}

static uint32_t count_shared_vertices(const fpki_leaf_planner *planner, const uint32_t *ids,
                                      uint32_t count) {
    const fpki_mesh_source source = *planner->source;
    if (!fpki_source_is_typical(&source)) {
        return share_vertices(planner, source, ids, count, planner->shares_by_number);
    }
    return planner->shares_by_number ? share_vertices(planner, source, ids, count, true)
                                     : share_vertices(planner, source, ids, count, false);
}

FPKI_INLINE uint64_t hash_corner(const fpki_mesh_source *source, size_t corner) {
    return hash_key(position_key(source, fpki_source_index(source, corner)));
}

/* This looks for a sample's positions among all the corners, so it also finds neighbours that are
 * far apart in the arrays. In a connected mesh it soon finds enough, and stops. */
bool fpki_source_is_soup(const fpki_mesh_source *whole) {
    enum { SAMPLE_SIZE = 128, MAX_REPEATS = SAMPLE_SIZE / 32, SLOT_BITS = 9, MIN_CORNERS = 1024 };
    const fpki_mesh_source source = *whole;
    const size_t corner_count = (size_t)source.primitive_count * source.corner_count;
    if (corner_count < MIN_CORNERS || source.corner_count == 1 ||
        source.vertex_count < corner_count) {
        return false;
    }
    /* The step is coprime to 6, so that the sample meets every corner of separate quads. */
    const size_t step = (corner_count / SAMPLE_SIZE - 1) / 6 * 6 + 1;
    uint64_t sample[1 << SLOT_BITS] = {0}; /* a collision only makes the sample smaller */
    for (size_t i = 0; i < SAMPLE_SIZE; i++) {
        const uint64_t hash = hash_corner(&source, i * step);
        sample[hash >> (64 - SLOT_BITS)] = hash;
    }
    uint32_t repeats = 0;
    for (size_t corner = 0; corner < corner_count && repeats <= MAX_REPEATS; corner++) {
        const uint64_t hash = hash_corner(&source, corner);
        if (FPKI_UNLIKELY(sample[hash >> (64 - SLOT_BITS)] == hash)) {
            repeats += corner % step != 0;
        }
    }
    return repeats <= MAX_REPEATS;
}

/* Appends a run's primitives, and returns their new number. It writes past them, to save a branch.
 */
FPKI_INLINE uint32_t append_ids(uint32_t ids[MAX_IDS], uint32_t count, const fpki_prim_ref *run) {
    for (uint32_t i = 0; i < FPKI_MAX_RUN_LENGTH; i++) {
        ids[count + i] = fpki_run_first(run) + i;
    }
    return count + fpki_run_length(run);
}

/* The runs of a leaf lie anywhere in the caller's arrays. */
void fpki_prefetch_runs(const void *context, const fpki_prim_ref *runs, uint32_t count) {
    const fpki_leaf_planner *planner = context;
    const fpki_mesh_source source = *planner->source;
    const char *corners = source.indices != NULL ? source.indices : source.positions;
    const size_t index_size =
        source.index_type == FPK_INDEX_U16 ? sizeof(uint16_t) : sizeof(uint32_t);
    const size_t size = source.corner_count * (source.indices != NULL ? index_size : source.stride);
    for (uint32_t i = 0; i < count; i++) {
        const size_t first = fpki_run_first(&runs[i]);
        fpki_prefetch(corners + first * size);
        fpki_prefetch(corners + (first + fpki_run_length(&runs[i])) * size - 1);
        fpki_prefetch(planner->corner_indices + first);
    }
}

uint16_t fpki_plan_leaf(const void *context, const fpki_prim_ref *runs, uint32_t count) {
    const fpki_leaf_planner *planner = context;
    const fpki_mesh_source source = *planner->source;
    if (planner->is_soup && count > FPKI_MAX_UNINDEXED_PRIMITIVES) {
        return 0;
    }
    uint32_t ids[MAX_IDS] = {0};
    uint32_t id_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        id_count = append_ids(ids, id_count, &runs[i]);
        if (id_count > FPKI_MAX_LEAF_PRIMITIVES) {
            return 0;
        }
    }
    const uint32_t corner_count = id_count * source.corner_count;
    /* A lone triangle or line needs its plan even in a soup, since its leaf is indexed. */
    const bool may_be_indexed = source.corner_count > 1 && (!planner->is_soup || id_count == 1);
    const uint32_t vertex_count =
        may_be_indexed ? count_shared_vertices(planner, ids, id_count) : corner_count;
    if (vertex_count < corner_count && vertex_count <= FPKI_MAX_SHARED_VERTICES) {
        return fpki_plan_tag(id_count, vertex_count);
    }
    return id_count <= FPKI_MAX_UNINDEXED_PRIMITIVES ? fpki_plan_tag(id_count, corner_count) : 0;
}

FPKI_INLINE void list_vertices(const fpki_leaf_planner *planner, const fpki_mesh_source source,
                               const uint32_t *ids, fpki_leaf_contents *contents) {
    const uint32_t count = contents->size.count;
    const bool is_indexed = fpki_leaf_size_is_indexed(contents->size, source.corner_count);
    /* These loads miss the cache. They come first, since a CPU may hold back a load that follows a
     * store whose address it does not know yet. */
    uint32_t numbers[FPKI_MAX_LEAF_PRIMITIVES][3];
    for (uint32_t i = 0; i < count; i++) {
        contents->ids[i] = ids[i];
        contents->corner_indices[i] = is_indexed ? planner->corner_indices[ids[i]] : 0;
        for (uint32_t corner = 0; corner < source.corner_count; corner++) {
            numbers[i][corner] = fpki_source_corner(&source, ids[i], corner);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t indices = contents->corner_indices[i];
        for (uint32_t corner = 0; corner < source.corner_count; corner++) {
            const uint32_t vertex =
                is_indexed ? (indices >> FPKI_CORNER_INDEX_BITS * corner) % FPKI_MAX_SHARED_VERTICES
                           : corner * count + i;
            contents->vertex_numbers[vertex] = numbers[i][corner];
            fpki_prefetch(source.positions + numbers[i][corner] * source.stride);
        }
    }
}

void fpki_prefetch_planned(const fpki_leaf_planner *planner, const fpki_prim_ref *runs,
                           uint16_t tag) {
    uint32_t run_count = 0;
    for (uint32_t count = 0; count < fpki_planned_size(tag).count; run_count++) {
        count += fpki_run_length(&runs[run_count]);
    }
    fpki_prefetch_runs(planner, runs, run_count);
}

void fpki_planned_contents(const fpki_leaf_planner *planner, const fpki_prim_ref *runs,
                           uint16_t tag, fpki_leaf_contents *contents) {
    const fpki_mesh_source source = *planner->source;
    contents->size = fpki_planned_size(tag);
    uint32_t ids[MAX_IDS] = {0};
    for (uint32_t count = 0; count < contents->size.count; runs++) {
        count = append_ids(ids, count, runs);
    }
    if (fpki_source_is_typical(&source)) {
        list_vertices(planner, source, ids, contents);
    } else {
        list_vertices(planner, *planner->source, ids, contents);
    }
}
