/* Builds eight-wide nodes from the top down: a node cuts its largest child until it has eight. */
#include "bvh/sah_split.h"
#include "core/jobs.h"

enum { MOST_TASKS = 256, LEAST_TASK_ITEMS = 4096 };

/* A subtree that is left for a job. */
typedef struct task {
    uint32_t first, count;
    uint32_t node;
    uint32_t depth_left;
} task;

typedef struct builder {
    const fpki_bvh_build_desc *build;
    fpki_atomic node_count;
    task *tasks; /* NULL without jobs */
    uint32_t task_count;
    uint32_t task_size; /* subtrees up to this size become tasks; 0 once the jobs run */
} builder;

typedef struct family {
    fpki_prim_range children[FPKI_BVH_WIDTH];
    uint32_t count;
} family;

static double area_of(fpki_aabb bounds) {
    float sides[4];
    f32x4_store(sides, fpki_aabb_extents(bounds));
    return (double)sides[0] * sides[1] + ((double)sides[0] + sides[1]) * sides[2];
}

/* How many items fit below a node that has `depth` levels, its own included. */
static uint64_t capacity_of(const fpki_bvh_build_desc *build, uint32_t depth) {
    return (uint64_t)(build->leaf_kind == FPKI_LEAF_RANGE ? FPKI_BVH_WIDTH : 1) << (3 * depth);
}

/* How much a child wants to be cut; negative if it is a leaf's worth already. */
static double urge_of(const fpki_prim_range *child, bool evenly) {
    if (child->count <= FPKI_BVH_WIDTH) {
        return -1;
    }
    return evenly ? child->count : area_of(child->bounds);
}

/* Cutting `evenly` ignores geometry, but bounds the depth. */
static void cut_children(family *group, bool evenly) {
    double urges[FPKI_BVH_WIDTH] = {urge_of(&group->children[0], evenly)};
    while (group->count < FPKI_BVH_WIDTH) {
        uint32_t chosen = 0;
        for (uint32_t i = 1; i < group->count; i++) {
            chosen = urges[i] > urges[chosen] ? i : chosen;
        }
        if (urges[chosen] < 0) {
            return;
        }
        fpki_prim_range *first = &group->children[chosen];
        fpki_prim_range *second = &group->children[group->count];
        fpki_sah_split split;
        const uint32_t left_count =
            evenly ? first->count / 2 : fpki_prim_range_split(first, &split);
        fpki_prim_range_init(second, first->prims + left_count, first->count - left_count);
        fpki_prim_range_init(first, first->prims, left_count);
        urges[chosen] = urge_of(first, evenly);
        urges[group->count++] = urge_of(second, evenly);
    }
}

/* Where a leaf is one item, spare lanes save small children a node of their own. */
static void spread_small_children(family *group) {
    for (uint32_t i = 0; i < group->count; i++) {
        fpki_prim_range *child = &group->children[i];
        if (group->count + child->count - 1 > FPKI_BVH_WIDTH) {
            continue;
        }
        for (; child->count > 1; child->count--) {
            fpki_prim_range *single = &group->children[group->count++];
            single->prims = child->prims + child->count - 1;
            single->count = 1;
            single->bounds = f32x8_load(single->prims);
        }
        child->bounds = f32x8_load(child->prims);
    }
}

/* A search for any hit tries the last lane first. */
static void order_by_area(const family *group, uint32_t lanes[FPKI_BVH_WIDTH]) {
    double areas[FPKI_BVH_WIDTH];
    for (uint32_t i = 0; i < group->count; i++) {
        areas[i] = area_of(group->children[i].bounds);
    }
    for (uint32_t i = 0; i < group->count; i++) {
        lanes[i] = 0;
        for (uint32_t j = 0; j < i; j++) {
            lanes[i] += areas[j] <= areas[i];
            lanes[j] += areas[j] > areas[i];
        }
    }
}

static bool is_leaf(const fpki_bvh_build_desc *build, const fpki_prim_range *range) {
    return range->count <= (build->leaf_kind == FPKI_LEAF_RANGE ? FPKI_BVH_WIDTH : 1U);
}

static fpki_node_ref leaf_link(const fpki_bvh_build_desc *build, const fpki_prim_range *range) {
    return build->leaf_kind == FPKI_LEAF_RANGE
               ? fpki_range_leaf_ref((uint32_t)(range->prims - build->prims), range->count)
               : FPKI_LEAF_BIT | range->prims->id;
}

static void build_node(builder *state, const fpki_prim_range *range, uint32_t index,
                       uint32_t depth_left);

static void build_or_defer(builder *state, const fpki_prim_range *range, uint32_t index,
                           uint32_t depth_left) {
    if (range->count <= state->task_size && range->count > state->task_size / 64 &&
        state->task_count < MOST_TASKS) {
        const uint32_t first = (uint32_t)(range->prims - state->build->prims);
        state->tasks[state->task_count++] = (task){first, range->count, index, depth_left};
    } else {
        build_node(state, range, index, depth_left);
    }
}

static void build_node(builder *state, const fpki_prim_range *range, uint32_t index,
                       uint32_t depth_left) {
    const fpki_bvh_build_desc *build = state->build;
    family group;
    group.children[0] = *range;
    group.count = 1;
    cut_children(&group, range->count > capacity_of(build, depth_left - 1));
    uint32_t lanes[FPKI_BVH_WIDTH] = {0, 1, 2, 3, 4, 5, 6, 7};
    if (build->leaf_kind == FPKI_LEAF_SINGLE) {
        spread_small_children(&group);
    } else {
        order_by_area(&group, lanes);
    }
    int32_t inner_count = 0;
    for (uint32_t lane = 0; lane < group.count; lane++) {
        inner_count += !is_leaf(build, &group.children[lane]);
    }
    uint32_t next = inner_count > 0 ? fpki_atomic_add(&state->node_count, inner_count) : 0;

    fpki_bvh_node *node = &build->nodes[index];
    fpki_node_clear(node);
    for (uint32_t i = 0; i < group.count; i++) {
        const fpki_prim_range *child = &group.children[i];
        const uint32_t lane = lanes[i];
        fpki_set_child_aabb(node, lane, child->bounds);
        if (is_leaf(build, child)) {
            node->children[lane] = leaf_link(build, child);
        } else {
            node->children[lane] = next * FPKI_NODE_UNITS;
            build_or_defer(state, child, next++, depth_left - 1);
        }
    }
}

static void build_items(builder *state, task subtree) {
    fpki_prim_range range;
    fpki_prim_range_init(&range, state->build->prims + subtree.first, subtree.count);
    build_node(state, &range, subtree.node, subtree.depth_left);
}

static void run_task(void *data, uint32_t i) {
    builder *state = data;
    build_items(state, state->tasks[i]);
}

uint32_t fpki_bvh_build(const fpki_bvh_build_desc *build) {
    task tasks[MOST_TASKS];
    builder state = {build, 1, tasks, 0, 0};
    if (build->jobs.parallel_for != NULL && build->count > 2 * LEAST_TASK_ITEMS) {
        /* A node has eight children, so most tasks come out well under this size. */
        state.task_size = LEAST_TASK_ITEMS + build->count / fpki_task_count(&build->jobs) * 8;
    }
    build_items(&state, (task){0, build->count, 0, build->max_depth});
    state.task_size = 0;
    fpki_for_each(&build->jobs, state.task_count, run_task, &state);
    return fpki_atomic_load(&state.node_count);
}
