#include "spatial/slot_list.h"

#include "core/memory.h"
#include "core/radix_sort.h"

#include <string.h>

void fpki_slot_list_init(fpki_slot_list *list, const fpk_allocator *allocator) {
    list->allocator = allocator;
    list->items = list->short_items;
    list->count = 0;
    list->capacity = FPKI_SHORT_SLOT_LIST;
}

void fpki_slot_list_release(fpki_slot_list *list) {
    if (list->items != list->short_items) {
        fpki_release(list->allocator, list->items, list->capacity, 2 * sizeof *list->items);
    }
}

bool fpki_slot_list_grow(fpki_slot_list *list) {
    const uint32_t capacity = 2 * list->capacity;
    uint64_t *items = fpki_allocate(list->allocator, capacity, 2 * sizeof *items);
    if (items == NULL) {
        return false;
    }
    memcpy(items, list->items, list->count * sizeof *items);
    fpki_slot_list_release(list);
    list->items = items;
    list->capacity = capacity;
    return true;
}

void fpki_slot_list_sort(fpki_slot_list *list) {
    fpki_sort_by_upper_half(list->items, list->count, list->items + list->capacity);
}
