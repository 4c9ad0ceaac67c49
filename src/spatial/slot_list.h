/* A list of slots whose cost follows its length, unlike a bitset's. A short one allocates nothing.
 */
#ifndef FPK_SPATIAL_SLOT_LIST_H
#define FPK_SPATIAL_SLOT_LIST_H

#include "core/compiler.h"

#include <fastpick/types.h>

enum { FPKI_SHORT_SLOT_LIST = 128 };

/* It points into itself, so it cannot be copied. */
typedef struct fpki_slot_list {
    const fpk_allocator *allocator;
    /* An item has its slot in the upper half, and the lower half is the user's. After `capacity`
     * of them comes as much room for sorting. */
    uint64_t *items;
    uint32_t count, capacity;
    uint64_t short_items[2 * FPKI_SHORT_SLOT_LIST];
} fpki_slot_list;

void fpki_slot_list_init(fpki_slot_list *list, const fpk_allocator *allocator);
void fpki_slot_list_release(fpki_slot_list *list);

/* These two return false if memory ran out. */
bool fpki_slot_list_grow(fpki_slot_list *list);

FPKI_INLINE bool fpki_slot_list_add(fpki_slot_list *list, uint32_t slot) {
    if (list->count == list->capacity && !fpki_slot_list_grow(list)) {
        return false;
    }
    list->items[list->count++] = (uint64_t)slot << 32;
    return true;
}

FPKI_INLINE uint32_t fpki_slot_list_at(const fpki_slot_list *list, uint32_t i) {
    return (uint32_t)(list->items[i] >> 32);
}

void fpki_slot_list_sort(fpki_slot_list *list);

#endif
