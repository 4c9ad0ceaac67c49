#include "mesh/leaf_edit.h"

#include "mesh/lanes.h"

/* The AABB of some vertices. Their sum carries any NaN, which min and max would drop. */
typedef struct vertex_bounds {
    f32x4 min, max, sum;
} vertex_bounds;

FPKI_INLINE vertex_bounds no_vertices(void) {
    return (vertex_bounds){f32x4_splat(INFINITY), f32x4_splat(-INFINITY), f32x4_splat(0)};
}

FPKI_INLINE void add_vertex(vertex_bounds *bounds, f32x4 position) {
    bounds->min = f32x4_min(bounds->min, position);
    bounds->max = f32x4_max(bounds->max, position);
    bounds->sum = f32x4_add(bounds->sum, position);
}

/* Returns a bit for each vertex that is not usable, and gives those FPKI_MISSING_COORDINATE. */
static uint32_t mark_missing_vertices(fpki_leaf leaf, float *rows) {
    uint32_t missing = 0;
    for (uint32_t i = 0; i < leaf.vertex_count; i++) {
        if (!fpki_vertex_is_usable(fpki_leaf_load_vertex(leaf, i))) {
            fpki_leaf_set_vertex(rows, leaf.vertex_count, i, f32x4_splat(FPKI_MISSING_COORDINATE));
            missing |= 1U << i;
        }
    }
    return missing;
}

/* Returns a bit for each stored primitive that is no hole, and extends the AABB by them. */
static uint32_t find_finite_primitives(fpki_leaf leaf, uint32_t missing, fpki_aabb *bounds) {
    uint32_t finite = 0;
    uint32_t used = 0;
    for (uint32_t i = 0; i < fpki_leaf_stored_count(leaf); i++) {
        const uint32_t vertices = fpki_leaf_primitive_vertices(leaf, i);
        if ((vertices & missing) == 0) {
            finite |= 1U << i;
            used |= vertices;
        }
    }
    for (; used != 0; used &= used - 1) {
        const f32x4 position = fpki_leaf_load_vertex(leaf, fpki_lowest_bit(used));
        *bounds = f32x8_max(*bounds, fpki_aabb_make(position, position));
    }
    return finite;
}

/* Copies one primitive of `old` to its place in `leaf`, whose rows are `rows`. */
static void copy_primitive(const fpk_mesh *mesh, fpki_leaf old, size_t from, fpki_leaf leaf,
                           float *rows, size_t to) {
    fpki_leaf_set_number(rows + fpki_leaf_ids_offset(leaf) + to, fpki_leaf_primitive_id(old, from));
    if (fpki_leaf_is_indexed(leaf)) {
        uint16_t indices = 0;
        memcpy(&indices, fpki_leaf_corner_indices(old) + from, sizeof indices);
        fpki_leaf_set_corner_indices(rows, leaf, to, indices);
        return;
    }
    for (size_t corner = 0; corner < leaf.corner_count; corner++) {
        const size_t source = fpki_leaf_stored_vertex_index(old, from, corner);
        const size_t target = fpki_leaf_stored_vertex_index(leaf, to, corner);
        fpki_leaf_set_vertex(rows, leaf.vertex_count, target, fpki_leaf_load_vertex(old, source));
        if (mesh->has_vertex_numbers) {
            fpki_leaf_set_number(rows + fpki_leaf_vertex_numbers_offset(leaf) + target,
                                 fpki_leaf_vertex_number(old, source));
        }
    }
}

static void move_holes_last(const fpk_mesh *mesh, fpki_mesh_storage *storage, fpki_node_ref ref,
                            uint32_t finite) {
    fpki_leaf old = fpki_leaf_at(storage, ref, mesh->corner_count);
    const fpki_leaf_size size = fpki_leaf_stored_size(old);
    uint8_t *header = storage->leaf_data + fpki_leaf_offset(ref);
    float copy[FPKI_MAX_LEAF_UNITS * FPKI_NODE_REF_UNIT / sizeof(float)];
    memcpy(copy, header, (size_t)fpki_leaf_units(mesh, size) * FPKI_NODE_REF_UNIT);
    old.leaf_rows = copy + 1;

    header[0] = (uint8_t)fpki_count_bits(finite);
    header[3] = (uint8_t)(FPKI_STORED_NUMBER_BIT >> 24 | (uint32_t)(size.count - header[0]));
    const fpki_leaf leaf = fpki_leaf_at(storage, ref, mesh->corner_count);
    size_t next[2] = {leaf.count, 0}; /* for holes, and for the others */
    for (size_t i = 0; i < size.count; i++) {
        copy_primitive(mesh, old, i, leaf, fpki_leaf_writable_rows(storage, ref),
                       next[finite >> i & 1]++);
    }
}

static FPKI_NOINLINE fpki_aabb settle_holes(const fpk_mesh *mesh, fpki_mesh_storage *storage,
                                            fpki_node_ref ref) {
    const fpki_leaf leaf = fpki_leaf_at(storage, ref, mesh->corner_count);
    fpki_aabb bounds = fpki_aabb_empty();
    const uint32_t missing = mark_missing_vertices(leaf, fpki_leaf_writable_rows(storage, ref));
    const bool are_all_missing = missing == (1U << leaf.vertex_count) - 1;
    const uint32_t finite = are_all_missing ? 0 : find_finite_primitives(leaf, missing, &bounds);
    if (finite != fpki_leaf_lanes(leaf)) {
        move_holes_last(mesh, storage, ref, finite);
    }
    return finite != 0 ? fpki_aabb_pad(bounds) : bounds;
}

/* Settles a leaf, given the bounds of all its vertices. */
FPKI_INLINE fpki_aabb settle(const fpk_mesh *mesh, fpki_mesh_storage *storage, fpki_node_ref ref,
                             fpki_leaf leaf, vertex_bounds all) {
    const f32x4 largest =
        f32x4_or(f32x4_max(f32x4_negate(all.min), all.max), f32x4_is_nan(all.sum));
    if (FPKI_UNLIKELY(!fpki_vertex_is_usable(largest) ||
                      fpki_leaf_stored_count(leaf) != leaf.count)) {
        return settle_holes(mesh, storage, ref);
    }
    return fpki_aabb_pad(fpki_aabb_make(all.min, all.max));
}

fpki_aabb fpki_leaf_settle(const fpk_mesh *mesh, fpki_mesh_storage *storage, fpki_node_ref ref) {
    const fpki_leaf leaf = fpki_leaf_at(storage, ref, mesh->corner_count);
    vertex_bounds all = no_vertices();
    for (size_t i = 0; i < leaf.vertex_count; i++) {
        add_vertex(&all, fpki_leaf_load_vertex(leaf, i));
    }
    return settle(mesh, storage, ref, leaf, all);
}

/* Takes four vertices at a time, if there are that many. The last four may overlap those before. */
FPKI_INLINE void copy_numbered_vertices(fpki_leaf leaf, float *rows, const fpki_mesh_source *source,
                                        vertex_bounds *all) {
    const size_t numbers = fpki_leaf_vertex_numbers_offset(leaf);
    const size_t count = leaf.vertex_count;
    for (size_t i = 0; i < count && count < 4; i++) {
        const f32x4 position = fpki_source_vertex(source, fpki_leaf_number_at(leaf, numbers + i));
        fpki_leaf_set_vertex(rows, count, i, position);
        add_vertex(all, position);
    }
    for (size_t next = 0; next < count && count >= 4; next += 4) {
        const size_t first = next < count - 4 ? next : count - 4;
        f32x4 four[4];
        for (size_t i = 0; i < 4; i++) {
            four[i] = fpki_source_vertex(source, fpki_leaf_number_at(leaf, numbers + first + i));
            add_vertex(all, four[i]);
        }
        f32x4_transpose(four);
        for (size_t axis = 0; axis < 3; axis++) {
            f32x4_store(rows + axis * count + first, four[axis]);
        }
    }
}

/* For a mesh with no indices, whose leaves share no vertices. The primitives from `first` on are
 * the holes or all the others, which are each laid out as an unindexed leaf is. */
FPKI_INLINE void copy_corners(fpki_leaf leaf, float *rows, size_t first, size_t count,
                              const fpki_mesh_source *source, vertex_bounds *all) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t first_number = fpki_leaf_primitive_id(leaf, first + i) * leaf.corner_count;
        for (uint32_t corner = 0; corner < leaf.corner_count; corner++) {
            const f32x4 position = fpki_source_vertex(source, first_number + corner);
            fpki_leaf_set_vertex(rows, leaf.vertex_count,
                                 first * leaf.corner_count + corner * count + i, position);
            add_vertex(all, position);
        }
    }
}

FPKI_INLINE fpki_aabb refit_leaf(fpk_mesh *mesh, fpki_node_ref ref,
                                 const fpki_mesh_source *source) {
    const fpki_leaf leaf = fpki_mesh_leaf(mesh, ref);
    float *rows = fpki_leaf_writable_rows(&mesh->storage, ref);
    vertex_bounds all = no_vertices();
    if (mesh->has_vertex_numbers) {
        copy_numbered_vertices(leaf, rows, source, &all);
    } else {
        const size_t hole_count = fpki_leaf_stored_count(leaf) - leaf.count;
        copy_corners(leaf, rows, 0, leaf.count, source, &all);
        copy_corners(leaf, rows, leaf.count, hole_count, source, &all);
    }
    return settle(mesh, &mesh->storage, ref, leaf, all);
}

uint32_t fpki_refit_leaves(fpk_mesh *mesh, fpki_wide_node *node, const fpki_mesh_source *source) {
    const fpki_mesh_source local_source = *source;
    uint32_t count = 0;
    for (uint32_t lanes = fpki_leaf_child_lanes(node); lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        const fpki_node_ref ref = fpki_lane_ref(node, lane);
        fpki_set_lane_aabb(node, lane, refit_leaf(mesh, ref, &local_source));
        count += fpki_mesh_leaf(mesh, ref).count;
    }
    return count;
}

/* Returns a bit for each of `count` stored numbers that is the wanted one. Stored numbers may be
 * NaNs as floats, so it is their difference in bits, under a normal exponent, that is compared. */
FPKI_INLINE uint32_t find_number(const float *words, uint32_t count, uint32_t number) {
    const f32x8 wanted = f32x8_splat_bits(number);
    const f32x8 no_difference = f32x8_splat_bits(FPKI_STORED_NUMBER_BIT);
    uint32_t found = 0;
    for (uint32_t first = 0; first < count; first += FPKI_LANES) {
        found |= f32x8_eq(f32x8_xor(f32x8_load(words + first), wanted), no_difference) << first;
    }
    return found & ((1U << count) - 1);
}

void fpki_leaf_move_vertex(fpk_mesh *mesh, fpki_node_ref ref, uint32_t number, f32x4 position) {
    const fpki_leaf leaf = fpki_mesh_leaf(mesh, ref);
    float *rows = fpki_leaf_writable_rows(&mesh->storage, ref);
    if (!mesh->has_vertex_numbers) {
        const uint32_t primitive =
            fpki_lowest_bit(find_number(rows + fpki_leaf_ids_offset(leaf),
                                        fpki_leaf_stored_count(leaf), number / leaf.corner_count));
        fpki_leaf_set_vertex(
            rows, leaf.vertex_count,
            fpki_leaf_stored_vertex_index(leaf, primitive, number % leaf.corner_count), position);
        return;
    }
    for (uint32_t copies =
             find_number(rows + fpki_leaf_vertex_numbers_offset(leaf), leaf.vertex_count, number);
         copies != 0; copies &= copies - 1) {
        fpki_leaf_set_vertex(rows, leaf.vertex_count, fpki_lowest_bit(copies), position);
    }
}

void fpki_leaf_renumber(const fpk_mesh *mesh, fpki_mesh_storage *storage, fpki_node_ref ref,
                        const uint32_t *ids, const uint32_t *vertex_numbers) {
    const fpki_leaf leaf = fpki_leaf_at(storage, ref, mesh->corner_count);
    float *rows = fpki_leaf_writable_rows(storage, ref);
    for (size_t i = 0, count = fpki_leaf_stored_count(leaf); i < count; i++) {
        fpki_leaf_set_number(rows + fpki_leaf_ids_offset(leaf) + i,
                             ids[fpki_leaf_primitive_id(leaf, i)]);
    }
    const size_t numbers = fpki_leaf_vertex_numbers_offset(leaf);
    for (size_t i = 0; i < leaf.vertex_count && mesh->has_vertex_numbers; i++) {
        fpki_leaf_set_number(rows + numbers + i,
                             vertex_numbers[fpki_leaf_number_at(leaf, numbers + i)]);
    }
}
