#include "bvh/wide_build.h"

#include "bvh/sah_split.h"
#include "core/assert.h"
#include "core/jobs.h"

enum { WIDTH = FPKI_WIDE_BVH_WIDTH, MAX_TOP_RANGES = 255, MIN_TASK_SIZE = 2048 };

_Static_assert(sizeof(fpki_binary_node) == sizeof(fpki_prim_ref) &&
                   offsetof(fpki_binary_node, id) == offsetof(fpki_prim_ref, id),
               "a binary node must overlay a reference");

/* Leaves cost the same whichever nodes there are. Their cost only has to be a normal float, so that
 * its low bits can carry a number of lanes. */
#define LEAF_COST 0x1p-100F
/* This keeps a node dearer than a leaf, when its area is 0 or underflows. */
#define MIN_NODE_COST 0x1p-60F
/* See node_cost. */
#define WASTE_COST 128.0F
#define MAX_WASTE_COST_OVER_AREA 256.0F

typedef struct subtree {
    float costs[WIDTH]; /* the summed cost of its nodes, if it may take 1 to 16 of its parent's
                           lanes */
    uint32_t root;      /* a binary reference */
    uint32_t leaf_count, height;
} subtree;

/* A range of references, and its split once that is made. */
typedef struct range {
    uint32_t first, count, depth;
    uint32_t left_count;
    float area; /* relative to the root's */
} range;

typedef struct builder {
    const fpki_wide_build_desc *desc;
    f32x4 scale; /* the inverse of the root's longest side */
} builder;

static void split_range(builder *state, range *whole) {
    fpki_prim_range prims;
    fpki_prim_range_init(&prims, state->desc->prims + whole->first, whole->count);
    if (whole->count == state->desc->count) {
        const f32x4 longest = f32x4_max3(fpki_aabb_extents(prims.bounds));
        state->scale = f32x4_div(f32x4_splat(1), f32x4_add(longest, f32x4_splat(0x1p-120F)));
    }
    whole->area =
        f32x4_sum3(fpki_face_areas(f32x4_mul(fpki_aabb_extents(prims.bounds), state->scale)));

    fpki_sah_split split;
    whole->left_count = fpki_prim_range_split(&prims, &split);

    /* A side must be small enough for median splits to finish it within the height limit. */
    const uint32_t splits_below = FPKI_MAX_BINARY_HEIGHT - whole->depth - 1;
    const uint32_t max_side = splits_below < 32 ? 1U << splits_below : UINT32_MAX;
    if (whole->left_count > max_side || whole->count - whole->left_count > max_side) {
        whole->left_count = fpki_prim_range_split_at_median(&prims, split.axis);
    }
}

static range root_range(const fpki_wide_build_desc *desc) {
    return (range){.count = desc->count, .depth = FPKI_SPLITS_PER_LEVEL * desc->spare_levels};
}

static range side_of(const range *whole, uint32_t side) {
    return (range){.first = whole->first + side * whole->left_count,
                   .count = side == 0 ? whole->left_count : whole->count - whole->left_count,
                   .depth = whole->depth + 1};
}

/* Writes the least cost of two subtrees in each number of lanes. The low four bits of each are the
 * lanes that the left one gets. */
static void distribute_lanes(const subtree sides[2], float costs[WIDTH]) {
    float right[2 * WIDTH];
    for (size_t i = 0; i < WIDTH; i += FPKI_LANES) {
        f32x8_store(right + i, f32x8_splat(0x1p100F));
        f32x8_store(right + WIDTH + i, f32x8_load(sides[1].costs + i));
    }
    f32x8 best[2] = {f32x8_splat(0x1p100F), f32x8_splat(0x1p100F)};
    for (uint32_t lanes = 1; lanes <= sides[0].leaf_count && lanes < WIDTH; lanes++) {
        for (size_t half = 0; half < 2; half++) {
            const f32x8 sum = f32x8_add(f32x8_splat(sides[0].costs[lanes - 1]),
                                        f32x8_load(right + WIDTH + half * FPKI_LANES - lanes));
            const f32x8 rounded = f32x8_andnot(f32x8_splat_bits(WIDTH - 1), sum);
            best[half] = f32x8_min(best[half], f32x8_or(rounded, f32x8_splat_bits(lanes)));
        }
    }
    f32x8_store(costs, best[0]);
    f32x8_store(costs + FPKI_LANES, best[1]);
}

static uint8_t left_lanes_of(const float *cost) {
    uint32_t bits = 0;
    memcpy(&bits, cost, sizeof bits);
    return bits % WIDTH;
}

static fpki_binary_node *binary_node_at(const builder *state, uint32_t index) {
    return (fpki_binary_node *)(void *)&state->desc->prims[index];
}

/* A node costs its area, as in the SAH. By that alone the small details of a large model would get
 * many half-empty nodes, so such a node also pays for its memory: WASTE_COST times one reference's
 * share of the root's area. The limit keeps that from swamping the areas of a model that is tiny
 * beside its root, as on a ground plane. A node with no area pays for each leaf below it, or else a
 * chain of such nodes would cost no more than a balanced tree. */
static float node_cost(float area, uint32_t leaf_count, uint32_t total_count) {
    if (area == 0) {
        return MIN_NODE_COST * (float)(leaf_count + 4 * WIDTH);
    }
    const float waste_cost = WASTE_COST / (float)total_count;
    const float limit = leaf_count <= WIDTH / 2 ? MAX_WASTE_COST_OVER_AREA * area : 0;
    return area + (waste_cost < limit ? waste_cost : limit) + MIN_NODE_COST;
}

static void join(const builder *state, const range *whole, const subtree sides[2],
                 subtree *result) {
    result->root = whole->first + whole->left_count;
    result->leaf_count = sides[0].leaf_count + sides[1].leaf_count;
    result->height = 1 + (sides[0].height > sides[1].height ? sides[0].height : sides[1].height);

    float *costs = result->costs;
    distribute_lanes(sides, costs);
    const uint8_t own_left_lanes = left_lanes_of(&costs[WIDTH - 1]);
    const float own_cost = node_cost(whole->area, result->leaf_count, state->desc->count);
    const f32x8 as_node =
        f32x8_andnot(f32x8_splat_bits(WIDTH - 1), f32x8_splat(costs[WIDTH - 1] + own_cost));
    for (size_t i = 0; i < WIDTH; i += FPKI_LANES) {
        f32x8_store(costs + i, f32x8_min(f32x8_load(costs + i), as_node));
    }

    fpki_binary_node *node = binary_node_at(state, result->root);
    node->children[0] = sides[0].root;
    node->children[1] = sides[1].root;
    node->height = (uint16_t)result->height;
    node->left_lanes[0] = own_left_lanes;
    for (size_t i = 1; i < WIDTH; i++) {
        node->left_lanes[i] = left_lanes_of(&costs[i]);
    }
}

/* A range of this size is split a few more times, during which its leaves' data can arrive. */
enum { PREFETCHED_COUNT = 64 };

static void build_subtree(builder *state, range whole, subtree *result) {
    const fpki_wide_build_desc *desc = state->desc;
    const uint16_t tag =
        whole.count <= WIDTH
            ? desc->leaf_test(desc->context, desc->prims + whole.first, whole.count)
            : 0;
    if (tag != 0) {
        binary_node_at(state, whole.first)->leaf_tag = tag;
        f32x8_store(result->costs, f32x8_splat(LEAF_COST));
        f32x8_store(result->costs + FPKI_LANES, f32x8_splat(LEAF_COST));
        result->root = FPKI_LEAF_BIT | whole.first;
        result->leaf_count = 1;
        result->height = 0;
        return;
    }
    FPKI_ASSERT(whole.count > 1 && whole.depth < FPKI_MAX_BINARY_HEIGHT);
    split_range(state, &whole);
    subtree sides[2];
    for (uint32_t i = 0; i < 2; i++) {
        const range side = side_of(&whole, i);
        if (whole.count > PREFETCHED_COUNT && side.count <= PREFETCHED_COUNT &&
            desc->prefetch != NULL) {
            desc->prefetch(desc->context, desc->prims + side.first, side.count);
        }
        build_subtree(state, side, &sides[i]);
    }
    join(state, &whole, sides, result);
}

/* The top of a parallel build, in breadth-first order. Jobs split its ranges a level at a time, and
 * then build a subtree from each range that was not split. */
typedef struct top_tree {
    builder *state;
    range ranges[MAX_TOP_RANGES];
    uint8_t left_child[MAX_TOP_RANGES]; /* the right one follows it; 0 if the range is not split */
    subtree subtrees[MAX_TOP_RANGES];
    uint32_t level_start;
} top_tree;

static void split_task(void *data, uint32_t i) {
    top_tree *top = data;
    i += top->level_start;
    if (top->left_child[i] != 0) {
        split_range(top->state, &top->ranges[i]);
        top->ranges[top->left_child[i]] = side_of(&top->ranges[i], 0);
        top->ranges[top->left_child[i] + 1] = side_of(&top->ranges[i], 1);
    }
}

static void subtree_task(void *data, uint32_t i) {
    top_tree *top = data;
    if (top->left_child[i] == 0) {
        build_subtree(top->state, top->ranges[i], &top->subtrees[i]);
    }
}

static FPKI_NOINLINE uint32_t build_with_jobs(builder *state) {
    const fpki_wide_build_desc *desc = state->desc;
    const uint32_t task_size = MIN_TASK_SIZE + 2 * (desc->count / fpki_task_count(&desc->jobs));
    top_tree top = {.state = state, .ranges = {root_range(desc)}};
    uint32_t count = 1;
    while (top.level_start < count) {
        const uint32_t level_end = count;
        for (uint32_t i = top.level_start; i < level_end; i++) {
            if (top.ranges[i].count > task_size && count + 2 <= MAX_TOP_RANGES) {
                top.left_child[i] = (uint8_t)count;
                count += 2;
            }
        }
        fpki_for_each(&desc->jobs, count > level_end ? level_end - top.level_start : 0, split_task,
                      &top);
        top.level_start = level_end;
    }
    fpki_for_each(&desc->jobs, count, subtree_task, &top);
    for (uint32_t i = count; i-- > 0;) {
        if (top.left_child[i] != 0) {
            join(state, &top.ranges[i], &top.subtrees[top.left_child[i]], &top.subtrees[i]);
        }
    }
    return top.subtrees[0].root;
}

static uint32_t build_binary_tree(const fpki_wide_build_desc *desc) {
    FPKI_ASSERT(desc->count > 0);
    builder state = {.desc = desc};
    if (desc->jobs.parallel_for != NULL) {
        return build_with_jobs(&state);
    }
    subtree whole;
    build_subtree(&state, root_range(desc), &whole);
    return whole.root;
}

const fpki_wide_build_kernels FPKI_PER_ISA(fpki_wide_build_kernels) = {build_binary_tree};
