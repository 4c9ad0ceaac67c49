#include "mesh/reinsert.h"

#include "mesh/free_nodes.h"
#include "mesh/leaf_space.h"
#include "mesh/place.h"
#include "mesh/refit.h"
#include "mesh/wear.h"

enum { WIDTH = FPKI_WIDE_BVH_WIDTH };

typedef struct stray {
    fpki_aabb bounds; /* padded */
    fpki_piece piece;
    uint32_t id;    /* of one of its primitives */
    uint32_t count; /* of those that are no holes */
} stray;

static fpki_piece rest_of_leaf(const fpk_mesh *mesh, fpki_piece piece) {
    const fpki_piece all = fpki_whole_leaf(mesh, piece.leaf);
    return (fpki_piece){piece.leaf,
                        all.primitives ^ piece.primitives,
                        {(uint8_t)(all.size.count - piece.size.count),
                         (uint8_t)(all.size.vertex_count - piece.size.vertex_count)}};
}

/* Returns the padded AABB of those of some primitives that are within `limit`, and no holes. */
static fpki_aabb bounds_within(fpki_leaf leaf, uint32_t primitives, fpki_aabb limit) {
    fpki_aabb bounds = fpki_aabb_empty();
    for (primitives &= fpki_leaf_lanes(leaf); primitives != 0; primitives &= primitives - 1) {
        const fpki_aabb own =
            fpki_aabb_pad(fpki_leaf_primitive_aabb(leaf, fpki_lowest_bit(primitives)));
        bounds = fpki_aabb_contains(limit, own) ? f32x8_max(bounds, own) : bounds;
    }
    return bounds;
}

/* Fits a leaf's AABB to its primitives within `limit`. The others are strays that await their turn,
 * and would mislead the search for this one's place. */
static void fit_leaf(fpk_mesh *mesh, uint32_t location, fpki_aabb limit) {
    const fpki_leaf leaf = fpki_mesh_leaf(mesh, fpki_location_ref(mesh, location));
    fpki_set_lane_aabb(&mesh->storage.nodes[location / WIDTH], location % WIDTH,
                       bounds_within(leaf, UINT32_MAX, limit));
}

/* Counts a stray in a node's leaves, or out of them if `sign` is -1. */
static void count_stray(fpk_mesh *mesh, uint32_t index, const stray *moved, int sign) {
    fpki_mesh_node_state *states = mesh->deformation->states;
    states[index].leaves_count = (uint16_t)(states[index].leaves_count + sign * (int)moved->count);
    for (;; index = fpki_parent_node(mesh, index)) {
        states[index].stored_count += (uint32_t)(sign * moved->piece.size.count);
        if (index == 0) {
            return;
        }
    }
}

static void count_marked(fpk_mesh *mesh, uint32_t index) {
    mesh->deformation->states[index].marked_count =
        (uint16_t)fpki_count_marked_in_leaves(mesh, index);
}

/* Writes a leaf at the end of the array, with the stray and whatever was at the location. */
static void add_stray(fpk_mesh *mesh, uint32_t location, const stray *moved) {
    fpki_piece pieces[2] = {moved->piece, {fpki_location_ref(mesh, location), 0, {0, 0}}};
    const bool joins = pieces[1].leaf != FPKI_EMPTY_REF;
    if (joins) {
        pieces[1] = fpki_whole_leaf(mesh, pieces[1].leaf);
    }
    const fpki_leaf_size size = fpki_leaf_size_sum(pieces[0].size, pieces[1].size);
    const size_t end = fpki_leaf_array_length(&mesh->storage);
    const fpki_node_ref ref = FPKI_LEAF_BIT | (uint32_t)end;
    fpki_leaf_array_set_length(&mesh->storage, end + fpki_leaf_units(mesh, size));
    (void)fpki_join_pieces(mesh, pieces, 1U + joins, size, &mesh->storage, ref);
    if (joins) {
        fpki_free_leaf_units(mesh, pieces[1].leaf & ~FPKI_LEAF_BIT,
                             fpki_leaf_units(mesh, pieces[1].size));
    }
    const fpki_leaf old = fpki_mesh_leaf(mesh, moved->piece.leaf);
    for (uint32_t primitives = moved->piece.primitives; primitives != 0;
         primitives &= primitives - 1) {
        mesh->deformation->locations[fpki_leaf_primitive_id(old, fpki_lowest_bit(primitives))] =
            location;
    }
    fpki_set_lane_ref(&mesh->storage.nodes[location / WIDTH], location % WIDTH, ref);
    fit_leaf(mesh, location, f32x8_max(fpki_location_aabb(mesh, location), moved->bounds));
    count_stray(mesh, location / WIDTH, moved, 1);
    count_marked(mesh, location / WIDTH);
    fpki_wear_sample(mesh, location / WIDTH);
    fpki_refit_path(mesh, location / WIDTH);
}

/* Empties a lane, and frees the nodes that this leaves with no child. Returns the lowest that
 * remains. */
static uint32_t remove_lane(fpk_mesh *mesh, uint32_t location) {
    for (;;) {
        const uint32_t index = location / WIDTH;
        fpki_clear_lane(&mesh->storage.nodes[index], location % WIDTH);
        if (mesh->deformation->states[index].stored_count > 0) {
            return index;
        }
        location = mesh->deformation->states[index].parent;
        fpki_mesh_free_node(mesh, index);
    }
}

/* The rest of its leaf is shorter, and so stays where it was in the array. */
static void remove_stray(fpk_mesh *mesh, uint32_t location, const stray *moved) {
    const fpki_piece rest = rest_of_leaf(mesh, moved->piece);
    const size_t old_units = fpki_leaf_units(mesh, fpki_whole_leaf(mesh, rest.leaf).size);
    const size_t units = rest.size.count > 0 ? fpki_leaf_units(mesh, rest.size) : 0;
    uint32_t index = location / WIDTH;
    count_stray(mesh, index, moved, -1);
    if (units > 0) {
        float copy[FPKI_MAX_LEAF_UNITS * FPKI_NODE_REF_UNIT / sizeof(float)];
        fpki_mesh_storage scratch = fpki_leaf_array_over(copy);
        (void)fpki_join_pieces(mesh, &rest, 1, rest.size, &scratch, FPKI_LEAF_BIT);
        fpki_leaf_copy(&mesh->storage, rest.leaf, &scratch, FPKI_LEAF_BIT, units);
        fit_leaf(mesh, location, fpki_location_aabb(mesh, location));
    } else {
        index = remove_lane(mesh, location);
    }
    fpki_free_leaf_units(mesh, (rest.leaf & ~FPKI_LEAF_BIT) + units, old_units - units);
    count_marked(mesh, index);
    fpki_refit_path(mesh, index);
}

/* Returns false if the stray must stay in its leaf. So must a piece that still meets that leaf's
 * AABB: it was stretched, and would be no smaller elsewhere. */
static bool move_stray(fpk_mesh *mesh, stray *moved) {
    const uint32_t *location = &mesh->deformation->locations[moved->id];
    const fpki_aabb overlap = f32x8_min(moved->bounds, fpki_location_aabb(mesh, *location));
    if ((f32x4_le(f32x4_splat(0), fpki_aabb_extents(overlap)) & 7) == 7 ||
        !fpki_fits_in_leaf(rest_of_leaf(mesh, moved->piece).size, mesh->corner_count)) {
        return false;
    }
    (void)fpki_reclaim_leaf_room(mesh, FPKI_MAX_LEAF_UNITS);
    moved->piece.leaf = fpki_location_ref(mesh, *location);
    uint32_t to = 0;
    if (fpki_leaf_room(mesh) < FPKI_MAX_LEAF_UNITS ||
        !fpki_find_or_make_place(mesh, moved->piece, moved->bounds, &to)) {
        return false;
    }
    const uint32_t from = *location;
    add_stray(mesh, to, moved);
    remove_stray(mesh, from, moved);
    return true;
}

/* Returns false if the primitive is a hole, or is within its leaf's AABB. */
static bool find_stray(const fpk_mesh *mesh, uint32_t id, stray *found) {
    const uint32_t location = mesh->deformation->locations[id];
    const fpki_node_ref ref = fpki_location_ref(mesh, location);
    const fpki_leaf leaf = fpki_mesh_leaf(mesh, ref);
    uint32_t primitive = 0;
    while (primitive < leaf.count && fpki_leaf_primitive_id(leaf, primitive) != id) {
        primitive++;
    }
    if (primitive == leaf.count ||
        fpki_aabb_contains(fpki_location_aabb(mesh, location),
                           fpki_aabb_pad(fpki_leaf_primitive_aabb(leaf, primitive)))) {
        return false;
    }
    fpki_piece pieces[FPKI_MAX_LEAF_PRIMITIVES];
    (void)fpki_find_pieces(mesh, ref, pieces);
    const fpki_piece *piece = pieces;
    while ((piece->primitives >> primitive & 1) == 0) {
        piece++;
    }
    *found = (stray){bounds_within(leaf, piece->primitives, f32x8_splat(INFINITY)), *piece, id,
                     fpki_count_bits(piece->primitives & fpki_leaf_lanes(leaf))};
    return true;
}

/* Brings the primitive within a leaf's AABB, and returns whether it changed leaves. */
static bool place_primitive(fpk_mesh *mesh, uint32_t id) {
    stray found;
    if (!find_stray(mesh, id, &found)) {
        return false;
    }
    if (move_stray(mesh, &found)) {
        return true;
    }
    const uint32_t location = mesh->deformation->locations[id];
    fit_leaf(mesh, location, f32x8_max(fpki_location_aabb(mesh, location), found.bounds));
    fpki_refit_path(mesh, location / WIDTH);
    return false;
}

size_t fpki_reinsert_strays(fpk_mesh *mesh, const uint32_t *numbers, size_t count) {
    const fpki_deformation *data = mesh->deformation;
    size_t moved_count = 0;
    for (const uint32_t *number = numbers; number < numbers + count; number++) {
        if (data->users == NULL) {
            moved_count += place_primitive(mesh, *number / mesh->corner_count);
            continue;
        }
        for (uint32_t i = data->first_users[*number]; i < data->first_users[*number + 1]; i++) {
            moved_count += place_primitive(mesh, data->users[i]);
        }
    }
    fpki_wear_follow_mesh_size(mesh);
    return moved_count;
}
