#include "bvh/wide_collapse.h"

#include "core/assert.h"
#include "core/jobs.h"

typedef struct child_list {
    const fpki_binary_node *tree;
    bool divides_evenly; /* ignore the builder's choices, and take four whole levels */
    uint32_t count;
    uint32_t children[FPKI_WIDE_BVH_WIDTH];
} child_list;

static void list_subtree(child_list *list, uint32_t ref, uint32_t lanes);

static void list_both_sides(child_list *list, const fpki_binary_node *split, uint32_t lanes,
                            uint32_t chosen_left_lanes) {
    const uint32_t left_lanes = list->divides_evenly ? lanes / 2 : chosen_left_lanes;
    FPKI_ASSERT(left_lanes > 0 && left_lanes < lanes);
    fpki_prefetch(&list->tree[split->children[1] & ~FPKI_LEAF_BIT]);
    list_subtree(list, split->children[0], left_lanes);
    list_subtree(list, split->children[1], lanes - left_lanes);
}

/* Appends a subtree as `lanes` children at most. */
static void list_subtree(child_list *list, uint32_t ref, uint32_t lanes) {
    if (fpki_is_node(ref) && lanes > 1 &&
        (list->divides_evenly || list->tree[ref].left_lanes[lanes - 1] != 0)) {
        list_both_sides(list, &list->tree[ref], lanes, list->tree[ref].left_lanes[lanes - 1]);
    } else {
        list->children[list->count++] = ref;
    }
}

static void list_children(child_list *list, uint32_t ref, uint32_t depth) {
    FPKI_ASSERT(depth <= FPKI_WIDE_BVH_MAX_DEPTH);
    if (fpki_is_node(ref)) {
        const fpki_binary_node *split = &list->tree[ref];
        /* An uneven choice may leave a child only one split below this node, and the levels that
         * remain must still hold that child. */
        list->divides_evenly =
            split->height > FPKI_SPLITS_PER_LEVEL * (FPKI_WIDE_BVH_MAX_DEPTH - depth) + 1;
        list_both_sides(list, split, FPKI_WIDE_BVH_WIDTH, split->left_lanes[0]);
    } else {
        list_subtree(list, ref, 1); /* the whole mesh is one leaf */
    }
}

static void write_node(fpki_wide_node *node, const fpki_node_ref *children, uint32_t count) {
    fpki_wide_node_clear(node);
    for (uint32_t i = 0; i < count; i++) {
        node->halves[i / FPKI_BVH_WIDTH].children[i % FPKI_BVH_WIDTH] = children[i];
    }
}

/* Makes node `index` and those below it, in depth-first order, and returns the next free index. If
 * `nodes` is NULL it only counts. */
static uint32_t collapse_subtree(const fpki_binary_node *tree, uint32_t ref, uint32_t depth,
                                 fpki_wide_node *nodes, uint32_t index) {
    child_list list = {.tree = tree};
    list_children(&list, ref, depth);
    uint32_t next = index + 1;
    for (uint32_t i = 0; i < list.count; i++) {
        const uint32_t child = list.children[i];
        if (fpki_is_node(child)) {
            list.children[i] = next * FPKI_WIDE_NODE_UNITS;
            next = collapse_subtree(tree, child, depth + 1, nodes, next);
        }
    }
    if (nodes != NULL) {
        write_node(&nodes[index], list.children, list.count);
    }
    return next;
}

/* Leaves the subtree's number of nodes in its entry of first_nodes. */
static void count_task(void *data, uint32_t i) {
    fpki_wide_collapse *collapse = data;
    const uint32_t child = collapse->children[i];
    collapse->first_nodes[i] =
        fpki_is_node(child)
            ? collapse_subtree(collapse->tree, child, collapse->root_depth + 1, NULL, 0)
            : 0;
}

uint32_t fpki_wide_collapse_count(fpki_wide_collapse *collapse, const fpki_wide_build_desc *desc,
                                  uint32_t root) {
    *collapse = (fpki_wide_collapse){.tree = (const void *)desc->prims,
                                     .jobs = &desc->jobs,
                                     .root_depth = 1 + desc->spare_levels};
    child_list list = {.tree = collapse->tree};
    list_children(&list, root, collapse->root_depth);
    collapse->child_count = list.count;
    memcpy(collapse->children, list.children, sizeof list.children);
    fpki_for_each(collapse->jobs, list.count, count_task, collapse);
    uint32_t node_count = 1;
    for (uint32_t i = 0; i < list.count; i++) {
        const uint32_t below = collapse->first_nodes[i];
        collapse->first_nodes[i] = node_count;
        node_count += below;
    }
    return node_count;
}

static void write_task(void *data, uint32_t i) {
    fpki_wide_collapse *collapse = data;
    const uint32_t child = collapse->children[i];
    if (fpki_is_node(child)) {
        (void)collapse_subtree(collapse->tree, child, collapse->root_depth + 1, collapse->nodes,
                               collapse->first_nodes[i]);
        collapse->children[i] = collapse->first_nodes[i] * FPKI_WIDE_NODE_UNITS;
    }
}

void fpki_wide_collapse_write(fpki_wide_collapse *collapse, fpki_wide_node *nodes) {
    collapse->nodes = nodes;
    fpki_for_each(collapse->jobs, collapse->child_count, write_task, collapse);
    write_node(nodes, collapse->children, collapse->child_count);
}
