#include "mesh/split.h"

#include "mesh/free_nodes.h"
#include "mesh/refit.h"
#include "mesh/wear.h"

enum { ALL_LANES = (1 << FPKI_WIDE_BVH_WIDTH) - 1, MIN_SHORT_LANES = 3 };

/* A new node's leaves are recorded as worn, since only a rebuild divides a leaf. */
#define SPLIT_LEAF_WEAR 2.0F

/* Returns a bit for each child that is not of holes alone. */
static uint32_t occupied_lanes(const fpki_wide_node *node) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < FPKI_WIDE_BVH_WIDTH; lane++) {
        lanes |= (uint32_t)(fpki_aabb_extent_sum(fpki_lane_aabb(node, lane)) >= 0) << lane;
    }
    return lanes;
}

/* Returns the half of some lanes whose centres are lowest on the axis. */
static uint32_t lower_half(const fpki_wide_node *node, uint32_t lanes, size_t axis) {
    float keys[FPKI_WIDE_BVH_WIDTH];
    for (size_t i = 0; i < 2; i++) {
        const fpki_bvh_node *half = &node->halves[i];
        f32x8_store(keys + i * FPKI_BVH_WIDTH, f32x8_add(f32x8_load(half->planes[axis][0]),
                                                         f32x8_load(half->planes[axis][1])));
    }
    uint32_t upper = lanes;
    for (uint32_t count = fpki_count_bits(lanes) / 2; count > 0; count--) {
        uint32_t lowest = fpki_lowest_bit(upper);
        for (uint32_t rest = upper; rest != 0; rest &= rest - 1) {
            lowest = keys[fpki_lowest_bit(rest)] < keys[lowest] ? fpki_lowest_bit(rest) : lowest;
        }
        upper ^= 1U << lowest;
    }
    return lanes ^ upper;
}

static float size_of_lanes(const fpki_wide_node *node, uint32_t lanes) {
    fpki_aabb bounds = fpki_aabb_empty();
    for (; lanes != 0; lanes &= lanes - 1) {
        bounds = f32x8_max(bounds, fpki_lane_aabb(node, fpki_lowest_bit(lanes)));
    }
    return fpki_aabb_extent_sum(bounds);
}

/* Halves some lanes on the axis that gives the smallest AABBs, and returns one half. */
static uint32_t best_half(const fpki_wide_node *node, uint32_t lanes) {
    uint32_t best = 0;
    float least = INFINITY;
    for (size_t axis = 0; axis < 3; axis++) {
        const uint32_t half = lower_half(node, lanes, axis);
        const float size = size_of_lanes(node, half) + size_of_lanes(node, lanes ^ half);
        best = size <= least ? half : best;
        least = size <= least ? size : least;
    }
    return best;
}

/* Moves some of a node's children to a new child of `parent`, which may be the same node. */
static void move_to_new_node(fpk_mesh *mesh, uint32_t index, uint32_t lanes, uint32_t parent) {
    const uint32_t added = fpki_mesh_take_node(mesh);
    fpki_wide_node *nodes = mesh->storage.nodes;
    for (uint32_t to = 0; lanes != 0; lanes &= lanes - 1, to++) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        fpki_set_lane_ref(&nodes[added], to, fpki_lane_ref(&nodes[index], lane));
        fpki_set_lane_aabb(&nodes[added], to, fpki_lane_aabb(&nodes[index], lane));
        fpki_clear_lane(&nodes[index], lane);
    }
    const uint32_t lane = fpki_lowest_bit(fpki_empty_lanes(&nodes[parent]));
    fpki_set_lane_ref(&nodes[parent], lane, added * FPKI_WIDE_NODE_UNITS);
    fpki_refit_node_lanes(nodes, parent, 1U << lane);
    fpki_link_children(mesh, added);
    fpki_wear_sample(mesh, added);
    fpki_wear_reset(mesh, added, SPLIT_LEAF_WEAR, true);
    fpki_link_children(mesh, index);
    if (parent != index) {
        fpki_link_children(mesh, parent);
    }
    fpki_refit_path(mesh, index);
}

/* Returns at least two of three or more lanes, which belong together: the holes if they are half,
 * or else near ones. */
static uint32_t choose_lanes(const fpki_wide_node *node, uint32_t lanes) {
    const uint32_t occupied = occupied_lanes(node) & lanes;
    if (2 * fpki_count_bits(occupied) <= fpki_count_bits(lanes)) {
        return lanes ^ occupied;
    }
    return fpki_count_bits(occupied) < 4 ? occupied : best_half(node, occupied);
}

/* Returns the children that can move a level down and leave the node no taller. */
static uint32_t short_lanes(const fpk_mesh *mesh, uint32_t index) {
    const fpki_wide_node *node = &mesh->storage.nodes[index];
    const uint32_t height = mesh->deformation->states[index].height;
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < FPKI_WIDE_BVH_WIDTH; lane++) {
        lanes |= (uint32_t)(fpki_ref_height(mesh, fpki_lane_ref(node, lane)) + 1 < height) << lane;
    }
    return lanes;
}

bool fpki_split_node(fpk_mesh *mesh, uint32_t index) {
    if (!fpki_mesh_reserve_nodes(mesh, 1)) {
        return false;
    }
    const fpki_wide_node *nodes = mesh->storage.nodes;
    for (;; index = fpki_parent_node(mesh, index)) {
        if (index != 0 && fpki_empty_lanes(&nodes[fpki_parent_node(mesh, index)]) != 0) {
            move_to_new_node(mesh, index, choose_lanes(&nodes[index], ALL_LANES),
                             fpki_parent_node(mesh, index));
            return true;
        }
        const uint32_t lanes = short_lanes(mesh, index);
        if (fpki_count_bits(lanes) >= MIN_SHORT_LANES) {
            move_to_new_node(mesh, index, choose_lanes(&nodes[index], lanes), index);
            return true;
        }
        if (index == 0) {
            break;
        }
    }
    if (mesh->deformation->states[0].height == FPKI_WIDE_BVH_MAX_DEPTH) {
        return false;
    }
    move_to_new_node(mesh, 0, choose_lanes(nodes, ALL_LANES), 0);
    return true;
}
