/* Splits the primitives into a binary tree whose leaves hold one or up to eight, and collapses it
 * into the eight-wide nodes of least total area by dynamic programming (Ylitie, Karras and Laine
 * 2017). */
#include "bvh/dynamic_plan.h"

#include "bvh/sah_split.h"
#include "bvh/sweep_split.h"
#include "core/assert.h"

enum { BINARY_LEVELS_PER_NODE = 3, STEPS_PER_SPLIT_PRIM = 8, STEPS_PER_SPLIT = 32 };

#define UNFINISHED UINT32_MAX

typedef struct binary_node {
    /* costs[i] is the least area of wide nodes that reduces the subtree to i + 1 children. */
    float costs[FPKI_BVH_WIDTH];
    struct binary_node *children; /* two, or NULL in a leaf and until the node is split */
    fpki_prim_ref *prims;         /* until the node is split */
    uint32_t count;
    uint32_t height; /* 0 for a leaf. While it is UNFINISHED, costs[0] holds the node's area. */
} binary_node;

/* It lies at the start of the scratch memory. */
typedef struct planner {
    fpki_sweeper sweeper;
    uint32_t leaf_size;
    binary_node *root, *next_binary_node;
    fpki_prim_ref *arrays[2]; /* each range is in one, and is sorted into the other */
    float area_scale;
    int64_t steps_left;
    fpki_prim_ref *next_prim;
    fpki_planned_node *next_node;
    uint32_t bucket_sizes[FPKI_SWEEP_BUCKETS];
} planner;

enum { PLANNER_BYTES = (sizeof(planner) / FPKI_CACHE_LINE + 1) * FPKI_CACHE_LINE };

FPKI_INLINE fpki_sweep_range make_range(fpki_prim_ref *prims, fpki_prim_ref *spare,
                                        uint32_t count) {
    fpki_aabb even = f32x8_load(&prims[count - 1]);
    fpki_aabb odd = even;
    for (size_t i = 1; i < count; i += 2) {
        even = f32x8_max(even, f32x8_load(&prims[i - 1]));
        odd = f32x8_max(odd, f32x8_load(&prims[i]));
    }
    return (fpki_sweep_range){f32x8_max(even, odd), prims, spare, count};
}

/* A leaf costs nothing if each of its primitives gets a lane. */
FPKI_INLINE void set_leaf_costs(binary_node *leaf, float area) {
    static const float needs_node[2 * FPKI_BVH_WIDTH] = {1, 1, 1, 1, 1, 1, 1, 1};
    const f32x8 factors = f32x8_load(&needs_node[FPKI_BVH_WIDTH + 1 - leaf->count]);
    f32x8_store(leaf->costs, f32x8_mul(factors, f32x8_splat(area)));
}

FPKI_INLINE void set_inner_costs(binary_node *node, float area) {
    float right[2 * FPKI_BVH_WIDTH];
    f32x8_store(right, f32x8_splat(INFINITY));
    f32x8_store(right + FPKI_BVH_WIDTH, f32x8_load(node->children[1].costs));
    f32x8 shared = f32x8_splat(INFINITY);
    for (size_t left_lanes = 1; left_lanes < FPKI_BVH_WIDTH; left_lanes++) {
        shared = f32x8_min(shared, f32x8_add(f32x8_splat(node->children[0].costs[left_lanes - 1]),
                                             f32x8_load(right + FPKI_BVH_WIDTH - left_lanes)));
    }
    const float as_one_node = area + f32x4_x(F32X4_BROADCAST(f32x8_high(shared), 3));
    f32x8_store(node->costs, f32x8_min(shared, f32x8_splat(as_one_node)));
}

/* Finishes a leaf, or gives an inner node its two unfinished children. */
FPKI_INLINE void split_binary(planner *state, binary_node *node, uint32_t max_height) {
    const bool in_second = node->prims >= state->arrays[1];
    fpki_prim_ref *spare = state->arrays[!in_second] + (node->prims - state->arrays[in_second]);
    fpki_sweep_range range = make_range(node->prims, spare, node->count);
    const float area = fpki_scaled_area(range.bounds, state->area_scale);
    if (node->count <= state->leaf_size) {
        set_leaf_costs(node, area);
        node->height = 0;
        return;
    }
    FPKI_ASSERT(max_height > 0);
    const uint32_t max_side = state->leaf_size << (max_height - 1);
    const uint32_t left = fpki_sweep_split(&range, max_side, &state->sweeper);
    node->costs[0] = area;
    node->children = state->next_binary_node;
    node->children[0] = (binary_node){.prims = range.prims, .count = left, .height = UNFINISHED};
    node->children[1] = (binary_node){
        .prims = range.prims + left, .count = node->count - left, .height = UNFINISHED};
    state->next_binary_node += 2;
    state->steps_left -= (int64_t)node->count * STEPS_PER_SPLIT_PRIM + STEPS_PER_SPLIT;
}

/* Goes on with a subtree until the steps run out, and returns whether it is finished. */
static bool build_binary(planner *state, binary_node *node, uint32_t max_height) {
    if (node->height == UNFINISHED && node->children == NULL && state->steps_left > 0) {
        split_binary(state, node, max_height);
    }
    binary_node *children = node->children;
    if (node->height == UNFINISHED && children != NULL &&
        build_binary(state, &children[0], max_height - 1) &&
        build_binary(state, &children[1], max_height - 1)) {
        node->height =
            1 + (children[0].height > children[1].height ? children[0].height : children[1].height);
        set_inner_costs(node, node->costs[0]);
    }
    return node->height != UNFINISHED;
}

/* The subtrees that become the children of one wide node. */
typedef struct child_list {
    const binary_node *inner[FPKI_BVH_WIDTH];
    uint32_t inner_count;
    fpki_prim_ref *prims_end;
    uint32_t height; /* of the tallest inner child */
} child_list;

FPKI_INLINE void append_prims(child_list *list, const binary_node *leaf) {
    for (size_t i = 0; i < leaf->count; i++) {
        f32x8_store(list->prims_end++, f32x8_load(&leaf->prims[i]));
    }
}

/* Returns how many of the lanes go to the left child in the cheapest collapse. */
FPKI_INLINE uint32_t left_share(const binary_node *node, uint32_t lanes) {
    uint32_t best = 1;
    float least = INFINITY;
    for (uint32_t left = 1; left < lanes; left++) {
        const float cost =
            node->children[0].costs[left - 1] + node->children[1].costs[lanes - left - 1];
        best = cost < least ? left : best;
        least = cost < least ? cost : least;
    }
    return best;
}

static void open_subtree(child_list *list, const binary_node *node, uint32_t lanes, bool evenly);

/* Gives the subtree up to `lanes` lanes. */
FPKI_INLINE void append_subtree(child_list *list, const binary_node *node, uint32_t lanes,
                                bool evenly) {
    const bool opens = node->children == NULL
                           ? node->count <= lanes
                           : lanes > 1 && (evenly || node->costs[lanes - 1] < node->costs[0]);
    if (opens) {
        open_subtree(list, node, lanes, evenly);
    } else {
        list->inner[list->inner_count++] = node;
        list->height = node->height > list->height ? node->height : list->height;
    }
}

/* Shares the lanes among the subtree's children. Sharing `evenly` ignores the costs, and takes
 * three binary levels into the node. */
static void open_subtree(child_list *list, const binary_node *node, uint32_t lanes, bool evenly) {
    if (node->children == NULL) {
        append_prims(list, node);
        return;
    }
    const uint32_t left = evenly ? lanes / 2 : left_share(node, lanes);
    append_subtree(list, &node->children[0], left, evenly);
    append_subtree(list, &node->children[1], lanes - left, evenly);
}

static void plan_node(planner *state, const binary_node *node, uint32_t max_height) {
    child_list list = {.prims_end = state->next_prim};
    open_subtree(&list, node, FPKI_BVH_WIDTH, false);
    if (list.inner_count > 0 && list.height + BINARY_LEVELS_PER_NODE > max_height) {
        list = (child_list){.prims_end = state->next_prim};
        open_subtree(&list, node, FPKI_BVH_WIDTH, true);
    }
    *state->next_node++ = (fpki_planned_node){(uint8_t)(list.prims_end - state->next_prim),
                                              (uint8_t)list.inner_count};
    state->next_prim = list.prims_end;
    for (uint32_t i = 0; i < list.inner_count; i++) {
        plan_node(state, list.inner[i], max_height - BINARY_LEVELS_PER_NODE);
    }
}

/* Each array of the scratch memory has this many entries. */
static size_t padded_length(uint32_t count) {
    return ((size_t)count + 2 * FPKI_SWEEP_PADDING + FPKI_CACHE_LINE - 1) / FPKI_CACHE_LINE *
           FPKI_CACHE_LINE;
}

static size_t scratch_size(uint32_t count) {
    return PLANNER_BYTES +
           padded_length(count) * 2 *
               (sizeof(fpki_prim_ref) + sizeof(float) + sizeof(uint32_t) + sizeof(binary_node));
}

/* Returns the first entry in use of a padded array of primitives, and zeroes the padding. */
static fpki_prim_ref *padded_prims(fpki_prim_ref *array, uint32_t count) {
    memset(array, 0, FPKI_SWEEP_PADDING * sizeof *array);
    memset(array + FPKI_SWEEP_PADDING + count, 0, FPKI_SWEEP_PADDING * sizeof *array);
    return array + FPKI_SWEEP_PADDING;
}

static void start_plan(fpki_plan *plan, planner *state) {
    const size_t length = padded_length(plan->count);
    fpki_prim_ref *arrays = (void *)((char *)state + PLANNER_BYTES);
    float *costs = (float *)(arrays + 2 * length);
    uint32_t *buckets = (uint32_t *)(costs + 2 * length);
    binary_node *root = (void *)(buckets + 2 * length);
    fpki_prim_ref *prims = padded_prims(arrays, plan->count);
    fpki_prim_ref *spare = padded_prims(arrays + length, plan->count);
    memcpy(prims, plan->prims, plan->count * sizeof *prims);
    memset(costs, 0, 2 * length * sizeof *costs);

    *state = (planner){.sweeper = {plan->fills_nodes, costs, costs + length + FPKI_SWEEP_PADDING,
                                   buckets, buckets + length, state->bucket_sizes},
                       .leaf_size = plan->fills_nodes ? FPKI_BVH_WIDTH : 1,
                       .root = root,
                       .next_binary_node = root + 1,
                       .arrays = {prims, spare},
                       .area_scale = fpki_area_scale(make_range(prims, spare, plan->count).bounds),
                       .next_prim = plan->prims,
                       .next_node = plan->nodes};
    *root = (binary_node){.prims = prims, .count = plan->count, .height = UNFINISHED};
    plan->is_started = true;
}

static bool plan_subtree(fpki_plan *plan, void *scratch, int64_t steps) {
    planner *state = scratch;
    if (!plan->is_started) {
        start_plan(plan, state);
    }
    /* A binary leaf of eight proxies becomes a node, and so takes a level of its own. */
    const uint32_t leaf_levels = plan->fills_nodes ? 1 : 0;
    const uint32_t max_height = BINARY_LEVELS_PER_NODE * (plan->max_depth - leaf_levels);
    state->steps_left = steps;
    if (!build_binary(state, state->root, max_height)) {
        return false;
    }
    plan_node(state, state->root, max_height);
    plan->node_count = (uint32_t)(state->next_node - plan->nodes);
    return true;
}

static uint32_t split_by_plane(fpki_prim_ref *prims, uint32_t count, fpki_sah_split *split) {
    fpki_prim_range range;
    fpki_prim_range_init(&range, prims, count);
    return fpki_prim_range_split(&range, split);
}

const fpki_plan_kernels FPKI_PER_ISA(fpki_plan_kernels) = {scratch_size, plan_subtree,
                                                           split_by_plane};
