#include "mesh/repair.h"

#include "mesh/lanes.h"
#include "mesh/rebuild.h"
#include "mesh/regroup.h"
#include "mesh/resort.h"
#include "mesh/wear.h"

/* Costs are in primitives to rebuild. */
enum {
    /* An update of every vertex may rebuild one primitive in this many, which takes about half as
     * long as its refit. */
    BUDGET_DIVISOR = 32,
    /* An update of some vertices may rebuild one primitive for this many. */
    VERTICES_PER_PRIMITIVE = 4,
    /* What any repair costs for its allocations. */
    FIXED_COST = 32,
    /* The page faults of this much new memory cost as much as a primitive. */
    BYTES_PER_PRIMITIVE = 256,
    /* A whole build waits until one vertex in this many has moved since the last. */
    WHOLE_BUILD_DIVISOR = 16
};

/* A tier of a subtree is worth repairing from this wear on. */
#define WORN_RATIO 1.5F
/* From this wear on, repairs have fallen behind, and the whole mesh is sorted anew. A surface's
 * wear is harder to predict, and sorting does less for it. */
#define SEVERE_RATIO 1.35F
#define SEVERE_SURFACE_RATIO 1.7F
/* Up to this wear, a sort keeps the leaves. */
#define SOUND_LEAF_RATIO 1.15F

/* Each update repairs one tier, the next in this cycle that is worn. It runs downwards, since a
 * subtree can be rebuilt only as well as the tiers above have gathered its primitives. */
static const fpki_tier turns[] = {FPKI_UPPER_TIER, FPKI_LOWER_TIER, FPKI_LEAF_TIER, FPKI_LEAF_TIER,
                                  FPKI_LEAF_TIER,  FPKI_LEAF_TIER,  FPKI_LEAF_TIER, FPKI_LEAF_TIER};
enum { TURN_COUNT = sizeof turns / sizeof turns[0] };

/* A regroup handles leaves or lower nodes, which are far fewer than the primitives. */
static int32_t repair_cost(const fpki_mesh_node_state *state, fpki_tier tier) {
    static const uint32_t divisors[FPKI_TIER_COUNT] = {1, 3, 48};
    return (int32_t)(FIXED_COST + state->stored_count / divisors[tier]);
}

/* Descends towards the worst wear, and returns the first worn node that the budget allows, or else
 * the last. Any regroup of upper nodes is allowed, since no smaller one could replace it. */
static uint32_t find_worn_node(const fpk_mesh *mesh, fpki_tier tier) {
    const fpki_deformation *data = mesh->deformation;
    for (uint32_t index = 0;;) {
        const fpki_mesh_node_state *state = &data->states[index];
        if (fpki_wear_ratio(state->wear.tiers[tier]) > WORN_RATIO &&
            (tier == FPKI_UPPER_TIER || repair_cost(state, tier) <= data->repair_budget)) {
            return index;
        }
        const fpki_wide_node *node = &mesh->storage.nodes[index];
        uint32_t worst_child = index;
        float worst = WORN_RATIO;
        for (uint32_t lanes = fpki_node_lanes(node); lanes != 0; lanes &= lanes - 1) {
            const uint32_t child = fpki_lane_node(node, fpki_lowest_bit(lanes));
            if (data->states[child].wear.tiers[tier].worst_ratio > worst) {
                worst = data->states[child].wear.tiers[tier].worst_ratio;
                worst_child = child;
            }
        }
        if (worst_child == index) {
            return index;
        }
        index = worst_child;
    }
}

static bool is_worn(const fpki_deformation *data, fpki_tier tier) {
    return data->states[0].wear.tiers[tier].worst_ratio > WORN_RATIO;
}

/* Repairs the tier until nothing in it is worn, or a repair fails, or the budget is nearly spent.
 * What is left would pay only for subtrees too small to gain much. */
static void repair_tier(fpk_mesh *mesh, fpki_tier tier) {
    fpki_deformation *data = mesh->deformation;
    const int32_t least_budget = data->repair_budget / 4;
    bool succeeds = true;
    while (succeeds && data->repair_budget > least_budget && is_worn(data, tier)) {
        const uint32_t index = find_worn_node(mesh, tier);
        data->repair_budget -= repair_cost(&data->states[index], tier);
        succeeds =
            tier == FPKI_LEAF_TIER
                ? fpki_rebuild_subtree(mesh, index)
                : fpki_regroup(mesh, index, tier == FPKI_UPPER_TIER ? FPKI_MAX_LOWER_SIZE : 0);
    }
}

/* Returns whether it replaced the whole BVH. */
static bool resort_if_severely_worn(fpk_mesh *mesh) {
    if (mesh->deformation->moved_count < mesh->vertex_count / WHOLE_BUILD_DIVISOR) {
        return false;
    }
    const fpki_tier_areas leaves = fpki_wear_since_build(mesh, FPKI_LEAF_TIER);
    const fpki_tier_areas nodes = fpki_wear_since_build(mesh, FPKI_LOWER_TIER);
    const fpki_tier_areas both = {.actual = leaves.actual + nodes.actual,
                                  .expected = leaves.expected + nodes.expected};
    const float limit = fpki_mesh_is_surface(mesh) ? SEVERE_SURFACE_RATIO : SEVERE_RATIO;
    if (fpki_wear_ratio(both) <= limit) {
        return false;
    }
    return fpki_wear_ratio(leaves) <= SOUND_LEAF_RATIO ? fpki_resort_leaves(mesh)
                                                       : fpki_resort_pieces(mesh);
}

/* Nothing is saved up, so that a small update never makes a long repair. A debt is carried over. */
static void add_to_budget(fpk_mesh *mesh, size_t moved_count) {
    fpki_deformation *data = mesh->deformation;
    const uint32_t unmoved = mesh->vertex_count - data->moved_count;
    data->moved_count += moved_count < unmoved ? (uint32_t)moved_count : unmoved;
    const uint32_t share = mesh->primitive_count / BUDGET_DIVISOR + FIXED_COST;
    const size_t earned = moved_count < mesh->vertex_count
                              ? (moved_count + VERTICES_PER_PRIMITIVE - 1) / VERTICES_PER_PRIMITIVE
                              : share;
    data->repair_budget = (data->repair_budget < 0 ? data->repair_budget : 0) +
                          (int32_t)(earned < share ? earned : share);
}

void fpki_mesh_repair(fpk_mesh *mesh, size_t moved_count) {
    fpki_deformation *data = mesh->deformation;
    add_to_budget(mesh, moved_count);
    if (resort_if_severely_worn(mesh) || data->repair_budget <= 0) {
        return;
    }
    if (data->missing_leaf_units > 0) {
        fpki_compact_leaves(mesh, (size_t)data->repair_budget * BYTES_PER_PRIMITIVE);
        return;
    }
    for (size_t i = 0; i < TURN_COUNT; i++) {
        const fpki_tier tier = turns[data->turn++ % TURN_COUNT];
        if (is_worn(data, tier)) {
            repair_tier(mesh, tier);
            return;
        }
    }
}
