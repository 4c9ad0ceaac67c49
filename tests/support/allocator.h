/* Memory for the tests, and an allocator that counts and checks the library's allocations. */
#ifndef SUPPORT_ALLOCATOR_H
#define SUPPORT_ALLOCATOR_H

#include <fastpick/types.h>

/* Zeroed, of exactly that size so that ASan sees an over-read, and never NULL. The caller frees it.
 */
void *test_array(size_t count, size_t size);

/* Counts blocks and fails on demand. Blocks come filled with junk, and aligned no better than was
 * asked. A release with the wrong size or context ends the program. Not for several threads. */
typedef struct counting_heap {
    size_t calls; /* to allocate, failed ones too */
    size_t live_blocks;
    size_t live_bytes;
    size_t peak_bytes;
    size_t failures;
    size_t fail_at;    /* the value of `calls`, from 1, that gets NULL; 0 is never */
    bool keep_failing; /* every later call gets NULL too */
} counting_heap;

fpk_allocator counting_allocator(counting_heap *memory);

#endif
