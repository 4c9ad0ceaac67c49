/* All of the library's allocations, through the caller's allocator or the system's. */
#ifndef FPK_CORE_MEMORY_H
#define FPK_CORE_MEMORY_H

#include "core/compiler.h"

#include <fastpick/types.h>

/* An allocator must set both of its functions or neither. */
static inline bool fpki_allocator_is_valid(const fpk_allocator *allocator) {
    return (allocator->allocate == NULL) == (allocator->release == NULL);
}

/* Allocates `count` uninitialised items, aligned to a cache line. A zeroed allocator is the
 * system's. Returns NULL if the allocator refuses or the size overflows. An empty array takes one
 * byte. */
void *fpki_allocate(const fpk_allocator *allocator, size_t count, size_t item_size);

/* Frees `memory`, given the count and size that it was allocated with. NULL is ignored. */
void fpki_release(const fpk_allocator *allocator, void *memory, size_t count, size_t item_size);

/* Writes to each page of new memory, so that its page faults come now and not in a later frame. */
void fpki_touch_pages(void *memory, size_t size);

/* Makes room for `needed` items and keeps the first `used`. The capacity grows by half at least, so
 * that appending is amortised. Returns the array, which may have moved; or NULL, with the old array
 * and *capacity untouched. */
void *fpki_grow(const fpk_allocator *allocator, void *array, uint32_t *capacity, uint32_t used,
                size_t needed, size_t item_size);

#endif
