#include "mesh/place.h"

#include "mesh/split.h"

enum {
    WIDTH = FPKI_WIDE_BVH_WIDTH,
    /* The search ends after this many nodes, since in a pile of leaves all are equally near. */
    MAX_VISITS = 32
};

/* The growth of the nodes above a leaf weighs this much. By nearness alone, neighbouring subtrees
 * would slowly spread into one another. */
#define GROWTH_WEIGHT 2.0F
/* A piece joins a leaf if the two are within this fraction of their node's size. */
#define MAX_JOINED_SIZE 0.4F

typedef struct search {
    const fpk_mesh *mesh;
    float faces[2][4]; /* of the piece's AABB */
    uint32_t visits;
    uint32_t nearest_node; /* the parent of the leaf with the least cost so far */
    float least_cost;
    float scale; /* keeps the areas in a float's range */
} search;

/* Areas are squared sizes. `growths` gets the area that each child would gain. `costs` adds to that
 * the area of an AABB around the piece and the leaf, or the least that it could be for a leaf in
 * the node. Both include `above`, and are NaN or infinite for an empty lane, and for holes. */
static void find_costs(const search *state, const fpki_wide_node *node, float above,
                       float growths[WIDTH], float costs[WIDTH]) {
    const f32x8 scale = f32x8_splat(state->scale);
    for (size_t i = 0; i < 2; i++) {
        const fpki_bvh_node *half = &node->halves[i];
        f32x8 size = f32x8_splat(0);
        f32x8 both = size;
        f32x8 reach = size;
        for (size_t axis = 0; axis < 3; axis++) {
            const f32x8 low = f32x8_load(half->planes[axis][0]);
            const f32x8 high = f32x8_load(half->planes[axis][1]);
            const f32x8 min = f32x8_splat(-state->faces[0][axis]);
            const f32x8 max = f32x8_splat(state->faces[1][axis]);
            size = f32x8_add(size, f32x8_sub(high, low));
            both = f32x8_add(both, f32x8_sub(f32x8_max(max, high), f32x8_min(min, low)));
            reach = f32x8_add(reach, f32x8_sub(f32x8_max(max, low), f32x8_min(min, high)));
        }
        const f32x8 is_leaf = f32x8_sign_mask(f32x8_load(half->children));
        reach = f32x8_mul(f32x8_max(reach, f32x8_and(is_leaf, both)), scale);
        const f32x8 growth = f32x8_mul(f32x8_mul(f32x8_sub(both, size), scale),
                                       f32x8_mul(f32x8_add(both, size), scale));
        const f32x8 total =
            f32x8_add(f32x8_splat(above),
                      f32x8_andnot(is_leaf, f32x8_mul(growth, f32x8_splat(GROWTH_WEIGHT))));
        f32x8_store(growths + i * FPKI_BVH_WIDTH, total);
        f32x8_store(costs + i * FPKI_BVH_WIDTH, f32x8_add(total, f32x8_mul(reach, reach)));
    }
}

/* Returns WIDTH if none of the lanes costs less than the limit. */
static uint32_t cheapest_lane(const float costs[WIDTH], uint32_t lanes, float limit) {
    const f32x8 limits = f32x8_splat(limit);
    lanes &= f32x8_le(f32x8_load(costs), limits) |
             f32x8_le(f32x8_load(costs + FPKI_BVH_WIDTH), limits) << FPKI_BVH_WIDTH;
    uint32_t cheapest = fpki_lowest_bit(lanes | 1U << WIDTH);
    for (; lanes != 0; lanes &= lanes - 1) {
        cheapest =
            costs[fpki_lowest_bit(lanes)] < costs[cheapest] ? fpki_lowest_bit(lanes) : cheapest;
    }
    return cheapest;
}

static void find_nearest_leaf(search *state, uint32_t index, float above) {
    const fpki_wide_node *node = &state->mesh->storage.nodes[index];
    float costs[WIDTH];
    float growths[WIDTH];
    find_costs(state, node, above, growths, costs);
    state->visits++;
    for (uint32_t lanes = (1U << WIDTH) - 1;;) {
        const uint32_t lane = cheapest_lane(costs, lanes, state->least_cost);
        if (lane == WIDTH) {
            return;
        }
        if (fpki_is_leaf(fpki_lane_ref(node, lane))) {
            state->nearest_node = index;
            state->least_cost = costs[lane];
        } else if (state->visits < MAX_VISITS) {
            find_nearest_leaf(state, fpki_lane_node(node, lane), growths[lane]);
        }
        lanes ^= 1U << lane;
    }
}

/* Returns the lane of a near leaf with room for the piece, or else an empty one, or else WIDTH. */
static uint32_t choose_lane(const search *state, fpki_piece piece) {
    const fpk_mesh *mesh = state->mesh;
    const fpki_wide_node *node = &mesh->storage.nodes[state->nearest_node];
    const float limit =
        MAX_JOINED_SIZE * fpki_aabb_extent_sum(fpki_wide_node_aabb(node)) * state->scale;
    float costs[WIDTH];
    float growths[WIDTH];
    find_costs(state, node, 0, growths, costs);
    for (uint32_t lanes = fpki_leaf_child_lanes(node);;) {
        const uint32_t lane = cheapest_lane(costs, lanes, (float)fpki_min(limit * limit, 1));
        if (lane == WIDTH) {
            return fpki_lowest_bit(fpki_empty_lanes(node) | 1U << WIDTH);
        }
        const fpki_piece leaf = fpki_whole_leaf(mesh, fpki_lane_ref(node, lane));
        if (leaf.leaf != piece.leaf &&
            fpki_fits_in_leaf(fpki_leaf_size_sum(leaf.size, piece.size), mesh->corner_count)) {
            return lane;
        }
        lanes ^= 1U << lane;
    }
}

bool fpki_find_or_make_place(fpk_mesh *mesh, fpki_piece piece, fpki_aabb bounds,
                             uint32_t *location) {
    for (;;) {
        search state = {.mesh = mesh,
                        .least_cost = FLT_MAX,
                        .scale = 1 / (fpki_aabb_extent_sum(f32x8_max(
                                          bounds, fpki_wide_node_aabb(mesh->storage.nodes))) +
                                      0x1p-120F)};
        f32x8_store(state.faces, bounds);
        find_nearest_leaf(&state, 0, 0);
        const uint32_t lane = choose_lane(&state, piece);
        if (lane < WIDTH) {
            *location = state.nearest_node * WIDTH + lane;
            return true;
        }
        if (!fpki_split_node(mesh, state.nearest_node)) {
            return false;
        }
    }
}
