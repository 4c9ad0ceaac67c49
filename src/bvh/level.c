#include "bvh/level.h"

typedef struct box_list {
    fpk_box *boxes;
    size_t capacity, count;
} box_list;

static void append_below(const fpki_bvh *bvh, fpki_node_ref ref, fpk_box box, uint32_t levels,
                         box_list *list) {
    if (ref == FPKI_EMPTY_REF) {
        return;
    }
    if (levels == 0 || !fpki_is_node(ref)) {
        if (list->count < list->capacity) {
            list->boxes[list->count] = box;
        }
        list->count++;
        return;
    }
    const fpki_bvh_node *node = fpki_node_at(bvh->nodes, ref);
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        append_below(bvh, node->children[lane], fpki_child_box(node, lane), levels - 1, list);
    }
}

void fpki_bvh_append_level(const fpki_bvh *bvh, uint32_t level, fpk_box *boxes, size_t capacity,
                           size_t *count) {
    box_list list = {boxes, capacity, *count};
    append_below(bvh, bvh->root, bvh->bounds, level, &list);
    *count = list.count;
}
