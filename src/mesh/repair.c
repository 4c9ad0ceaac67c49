#include "mesh/repair.h"

#include "mesh/lanes.h"
#include "mesh/leaf_space.h"
#include "mesh/overlap.h"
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
    /* It may rebuild this many more for each stray, since reinsertion makes worse nodes than a
       build. */
    PRIMITIVES_PER_STRAY = 16,
    /* Strays save up this much, since the repair of a smaller subtree would not sort them out. */
    MIN_STRAY_BUDGET = 1024,
    /* What any repair costs for its allocations. */
    FIXED_COST = 32,
    /* Making room for leaves goes through this much memory for the cost of a primitive. */
    BYTES_PER_PRIMITIVE = 256,
    /* A sort that ran out of memory is tried again after this many large updates. */
    FAILED_SORT_DELAY = 16
};

/* A tier of a subtree is worth repairing from this wear on. */
#define WORN_RATIO 1.5F
/* From this wear on, repairs have fallen behind, and the whole mesh is sorted anew. */
#define SEVERE_RATIO 1.35F
/* But only if its AABBs overlap this much, since that is what a sort mends. It keeps a surface's
 * leaves, and so gains little there unless they are in no order at all. */
#define MIN_SORTED_OVERLAP 1.4F
#define MIN_SORTED_SURFACE_OVERLAP 20.0F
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

/* Returns the node, or the highest above it that the budget allows. Splits leave siblings that
 * overlap, and only a repair of their parent parts them. */
static uint32_t largest_affordable(const fpk_mesh *mesh, uint32_t index, fpki_tier tier) {
    const fpki_deformation *data = mesh->deformation;
    while (index != 0 &&
           repair_cost(&data->states[fpki_parent_node(mesh, index)], tier) <= data->repair_budget) {
        index = fpki_parent_node(mesh, index);
    }
    return index;
}

static bool is_worn(const fpki_deformation *data, fpki_tier tier) {
    return data->states[0].wear.tiers[tier].worst_ratio > WORN_RATIO;
}

/* Repairs the tier until nothing in it is worn, or a repair fails, or the budget is nearly spent.
 * What is left would pay only for subtrees too small to gain much. */
static void repair_tier(fpk_mesh *mesh, fpki_tier tier, bool follows_strays) {
    fpki_deformation *data = mesh->deformation;
    const int32_t least_budget = data->repair_budget / 4;
    bool succeeds = true;
    while (succeeds && data->repair_budget > least_budget && is_worn(data, tier)) {
        const uint32_t worn = find_worn_node(mesh, tier);
        const uint32_t index = follows_strays ? largest_affordable(mesh, worn, tier) : worn;
        data->repair_budget -= repair_cost(&data->states[index], tier);
        succeeds =
            tier == FPKI_LEAF_TIER
                ? fpki_rebuild_subtree(mesh, index)
                : fpki_regroup(mesh, index, tier == FPKI_UPPER_TIER ? FPKI_MAX_LOWER_SIZE : 0);
    }
}

static bool needs_sort(const fpk_mesh *mesh) {
    const fpki_tier_areas leaves = fpki_wear_since_build(mesh, FPKI_LEAF_TIER);
    const fpki_tier_areas nodes = fpki_wear_since_build(mesh, FPKI_LOWER_TIER);
    const fpki_tier_areas both = {.actual = leaves.actual + nodes.actual,
                                  .expected = leaves.expected + nodes.expected};
    const float limit =
        fpki_mesh_is_surface(mesh) ? MIN_SORTED_SURFACE_OVERLAP : MIN_SORTED_OVERLAP;
    return fpki_wear_ratio(both) > SEVERE_RATIO && fpki_mesh_overlap(mesh) > limit;
}

/* Returns whether it replaced the whole BVH. */
static bool sort_if_needed(fpk_mesh *mesh) {
    fpki_deformation *data = mesh->deformation;
    if (data->sort_delay > 0) {
        data->sort_delay--;
        return false;
    }
    if (!needs_sort(mesh)) {
        return false;
    }
    const bool keeps_leaves =
        fpki_wear_ratio(fpki_wear_since_build(mesh, FPKI_LEAF_TIER)) <= SOUND_LEAF_RATIO;
    const bool is_sorted = keeps_leaves ? fpki_resort_leaves(mesh) : fpki_resort_pieces(mesh);
    data->sort_count++;
    data->sort_delay = is_sorted ? 0 : FAILED_SORT_DELAY;
    return is_sorted;
}

/* A debt is carried over. Little is saved up, so that a small update never makes a long repair. */
static void add_to_budget(fpk_mesh *mesh, size_t moved_count, size_t reinserted_count) {
    fpki_deformation *data = mesh->deformation;
    const uint32_t share = mesh->primitive_count / BUDGET_DIVISOR + FIXED_COST;
    const size_t earned =
        moved_count < mesh->vertex_count
            ? (moved_count + VERTICES_PER_PRIMITIVE - 1) / VERTICES_PER_PRIMITIVE +
                  reinserted_count * PRIMITIVES_PER_STRAY
            : share;
    const int32_t max_saved = reinserted_count > 0 ? MIN_STRAY_BUDGET : 0;
    data->repair_budget = (data->repair_budget < max_saved ? data->repair_budget : max_saved) +
                          (int32_t)(earned < share ? earned : share);
}

/* Makes up for the room that earlier rebuilds took. That leaves no debt, which would hold up
 * repairs. */
static void pay_for_leaf_room(fpk_mesh *mesh) {
    fpki_deformation *data = mesh->deformation;
    const size_t cost = fpki_reclaim_leaf_room(mesh, data->wanted_leaf_units) / BYTES_PER_PRIMITIVE;
    data->wanted_leaf_units = 0;
    data->repair_budget -= cost < (size_t)data->repair_budget ? (int32_t)cost : data->repair_budget;
}

void fpki_mesh_repair(fpk_mesh *mesh, size_t moved_count, size_t reinserted_count) {
    fpki_deformation *data = mesh->deformation;
    add_to_budget(mesh, moved_count, reinserted_count);
    if ((fpki_update_is_large(mesh, moved_count) && sort_if_needed(mesh)) ||
        data->repair_budget <= (reinserted_count > 0 ? MIN_STRAY_BUDGET : 0)) {
        return;
    }
    if (data->wanted_leaf_units > 0) {
        pay_for_leaf_room(mesh);
    }
    for (size_t i = 0; i < TURN_COUNT; i++) {
        const fpki_tier tier = turns[data->turn++ % TURN_COUNT];
        if (is_worn(data, tier)) {
            repair_tier(mesh, tier, reinserted_count > 0);
            return;
        }
    }
}
