#include "bvh/level.h"

typedef struct box_list {
    fpk_box *boxes;
    size_t capacity, count;
} box_list;

static void append_below(const fpki_bvh *bvh, fpki_node_ref ref, fpk_box box, uint32_t levels,
                         box_list *list) {
    if (ref == FPKI_EMPTY_REF || box.min.x > box.max.x) {
        return;
    }
    if (levels == 0 || !fpki_is_node(ref)) {
        if (list->count < list->capacity) {
            list->boxes[list->count] = box;
        }
        list->count++;
        return;
    }
    for (uint32_t i = 0; i < bvh->half_count * FPKI_BVH_WIDTH; i++) {
        const fpki_bvh_node *half = fpki_node_at(bvh->nodes, ref) + i / FPKI_BVH_WIDTH;
        const uint32_t lane = i % FPKI_BVH_WIDTH;
        append_below(bvh, half->children[lane], fpki_child_box(half, lane), levels - 1, list);
    }
}

void fpki_bvh_append_level(const fpki_bvh *bvh, uint32_t level, fpk_box *boxes, size_t capacity,
                           size_t *count) {
    box_list list = {boxes, capacity, *count};
    append_below(bvh, bvh->root, bvh->bounds, level, &list);
    *count = list.count;
}
