/* The boxes of one level of a tree, for debug views. */
#include "bvh/node.h"

typedef struct box_list {
    fpk_box *boxes;
    size_t capacity, count;
} box_list;

static void append_below(const fpki_tree *tree, fpki_link link, fpk_box box, uint32_t levels,
                         box_list *list) {
    if (link == FPKI_NO_LINK) {
        return;
    }
    if (levels == 0 || !fpki_is_node(link)) {
        if (list->count < list->capacity) {
            list->boxes[list->count] = box;
        }
        list->count++;
        return;
    }
    const fpki_node *node = fpki_node_at(tree->nodes, link);
    for (uint32_t lane = 0; lane < FPKI_WIDTH; lane++) {
        append_below(tree, node->links[lane], fpki_lane_box(node, lane), levels - 1, list);
    }
}

void fpki_tree_append_level(const fpki_tree *tree, uint32_t level, fpk_box *boxes, size_t capacity,
                            size_t *count) {
    box_list list = {boxes, capacity, *count};
    append_below(tree, tree->root, tree->bounds, level, &list);
    *count = list.count;
}
