/* Builds eight-wide nodes top-down. Each node splits its largest child by the SAH until it has
 * eight. */
#include "bvh/build.h"

#include "bvh/sah_split.h"
#include "core/assert.h"
#include "core/atomic.h"
#include "core/jobs.h"

enum { MAX_TASKS = 256, MIN_TASK_SIZE = 4096 };

/* A subtree that is deferred to a job. */
typedef struct task {
    uint32_t first, count;
    uint32_t node;
    uint32_t depth_left;
} task;

typedef struct builder {
    const fpki_bvh_build_desc *desc;
    fpki_atomic node_count;
    task *tasks; /* NULL without jobs */
    uint32_t task_count;
    uint32_t task_size; /* subtrees up to this size become tasks; 0 once the jobs run */
} builder;

typedef struct child_ranges {
    fpki_prim_range ranges[FPKI_BVH_WIDTH];
    uint32_t count;
} child_ranges;

static double half_area(fpki_aabb bounds) {
    float extents[4];
    f32x4_store(extents, fpki_aabb_extents(bounds));
    return (double)extents[0] * extents[1] + ((double)extents[0] + extents[1]) * extents[2];
}

/* Returns how many primitives fit in a subtree of `depth` levels of nodes. */
static uint64_t subtree_capacity(const fpki_bvh_build_desc *desc, uint32_t depth) {
    return (uint64_t)(desc->leaf_kind == FPKI_LEAF_RANGE ? FPKI_MAX_LEAF_SIZE : 1) << (3 * depth);
}

/* The child with the highest priority is split next. One that fits a leaf has a negative priority.
 */
static double split_priority(const fpki_prim_range *child, bool by_count) {
    if (child->count <= FPKI_MAX_LEAF_SIZE) {
        return -1;
    }
    return by_count ? child->count : half_area(child->bounds);
}

/* Splitting `by_count` halves each range and ignores geometry, which keeps the subtree within its
 * depth limit. */
static void split_children(child_ranges *children, bool by_count) {
    double priorities[FPKI_BVH_WIDTH] = {split_priority(&children->ranges[0], by_count)};
    while (children->count < FPKI_BVH_WIDTH) {
        uint32_t chosen = 0;
        for (uint32_t i = 1; i < children->count; i++) {
            chosen = priorities[i] > priorities[chosen] ? i : chosen;
        }
        if (priorities[chosen] < 0) {
            return;
        }
        fpki_prim_range *first = &children->ranges[chosen];
        fpki_prim_range *second = &children->ranges[children->count];
        fpki_sah_split split;
        const uint32_t left_count =
            by_count ? first->count / 2 : fpki_prim_range_split(first, &split);
        fpki_prim_range_init(second, first->prims + left_count, first->count - left_count);
        fpki_prim_range_init(first, first->prims, left_count);
        priorities[chosen] = split_priority(first, by_count);
        priorities[children->count++] = split_priority(second, by_count);
    }
}

/* With single-primitive leaves, a small child's primitives move into empty lanes, which saves it a
 * node. */
static void flatten_small_children(child_ranges *children) {
    for (uint32_t i = 0; i < children->count; i++) {
        fpki_prim_range *child = &children->ranges[i];
        if (children->count + child->count - 1 > FPKI_BVH_WIDTH) {
            continue;
        }
        for (; child->count > 1; child->count--) {
            fpki_prim_range *single = &children->ranges[children->count++];
            single->prims = child->prims + child->count - 1;
            single->count = 1;
            single->bounds = f32x8_load(single->prims);
        }
        child->bounds = f32x8_load(child->prims);
    }
}

/* Puts the largest child in the last lane, which an any-hit traversal of a mesh enters first. */
static void order_by_area(const child_ranges *children, uint32_t lanes[FPKI_BVH_WIDTH]) {
    double areas[FPKI_BVH_WIDTH];
    for (uint32_t i = 0; i < children->count; i++) {
        areas[i] = half_area(children->ranges[i].bounds);
    }
    for (uint32_t i = 0; i < children->count; i++) {
        lanes[i] = 0;
        for (uint32_t j = 0; j < i; j++) {
            lanes[i] += areas[j] <= areas[i];
            lanes[j] += areas[j] > areas[i];
        }
    }
}

static bool is_leaf(const fpki_bvh_build_desc *desc, const fpki_prim_range *range) {
    return range->count <= (desc->leaf_kind == FPKI_LEAF_RANGE ? FPKI_MAX_LEAF_SIZE : 1U);
}

static fpki_node_ref leaf_ref(const fpki_bvh_build_desc *desc, const fpki_prim_range *range) {
    return desc->leaf_kind == FPKI_LEAF_RANGE
               ? fpki_range_leaf_ref((uint32_t)(range->prims - desc->prims), range->count)
               : FPKI_LEAF_BIT | range->prims->id;
}

static void build_node(builder *state, const fpki_prim_range *range, uint32_t index,
                       uint32_t depth_left);

static void build_or_defer(builder *state, const fpki_prim_range *range, uint32_t index,
                           uint32_t depth_left) {
    if (range->count <= state->task_size && range->count > state->task_size / 64 &&
        state->task_count < MAX_TASKS) {
        const uint32_t first = (uint32_t)(range->prims - state->desc->prims);
        state->tasks[state->task_count++] = (task){first, range->count, index, depth_left};
    } else {
        build_node(state, range, index, depth_left);
    }
}

static void build_node(builder *state, const fpki_prim_range *range, uint32_t index,
                       uint32_t depth_left) {
    const fpki_bvh_build_desc *desc = state->desc;
    FPKI_ASSERT(depth_left > 0 && index < fpki_bvh_max_nodes(desc->count, desc->leaf_kind));
    child_ranges children;
    children.ranges[0] = *range;
    children.count = 1;
    split_children(&children, range->count > subtree_capacity(desc, depth_left - 1));
    uint32_t lanes[FPKI_BVH_WIDTH] = {0, 1, 2, 3, 4, 5, 6, 7};
    if (desc->leaf_kind == FPKI_LEAF_SINGLE) {
        flatten_small_children(&children);
    } else {
        order_by_area(&children, lanes);
    }
    int32_t inner_count = 0;
    for (uint32_t lane = 0; lane < children.count; lane++) {
        inner_count += !is_leaf(desc, &children.ranges[lane]);
    }
    uint32_t next = inner_count > 0 ? fpki_atomic_add(&state->node_count, inner_count) : 0;

    fpki_bvh_node *node = &desc->nodes[index];
    fpki_node_clear(node);
    for (uint32_t i = 0; i < children.count; i++) {
        const fpki_prim_range *child = &children.ranges[i];
        const uint32_t lane = lanes[i];
        fpki_set_child_aabb(node, lane, child->bounds);
        if (is_leaf(desc, child)) {
            node->children[lane] = leaf_ref(desc, child);
        } else {
            node->children[lane] = next * FPKI_NODE_UNITS;
            build_or_defer(state, child, next++, depth_left - 1);
        }
    }
}

static void build_subtree(builder *state, task subtree) {
    fpki_prim_range range;
    fpki_prim_range_init(&range, state->desc->prims + subtree.first, subtree.count);
    build_node(state, &range, subtree.node, subtree.depth_left);
}

static void run_task(void *data, uint32_t i) {
    builder *state = data;
    build_subtree(state, state->tasks[i]);
}

static uint32_t build_bvh(const fpki_bvh_build_desc *desc) {
    FPKI_ASSERT(desc->count > 0 && desc->count <= subtree_capacity(desc, desc->max_depth));
    task tasks[MAX_TASKS];
    builder state = {desc, 1, tasks, 0, 0};
    if (desc->jobs.parallel_for != NULL && desc->count > 2 * MIN_TASK_SIZE) {
        /* A node has eight children, so most tasks come out well under this size. */
        state.task_size = MIN_TASK_SIZE + desc->count / fpki_task_count(&desc->jobs) * 8;
    }
    build_subtree(&state, (task){0, desc->count, 0, desc->max_depth});
    state.task_size = 0;
    fpki_for_each(&desc->jobs, state.task_count, run_task, &state);
    return fpki_atomic_load(&state.node_count);
}

static uint32_t split_prims(fpki_prim_ref *prims, uint32_t count, fpki_sah_split *split) {
    fpki_prim_range range;
    fpki_prim_range_init(&range, prims, count);
    return fpki_prim_range_split(&range, split);
}

const fpki_build_kernels FPKI_PER_ISA(fpki_build_kernels) = {build_bvh, split_prims};
