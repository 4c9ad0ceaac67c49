#include "allocator.h"

#include "check.h"
#include "sanitizer.h"

#include <stdlib.h>
#include <string.h>

#if UNDER_ASAN
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

/* Lies just before each block, at any alignment. */
typedef struct block_header {
    void *start;
    size_t size;
    const counting_heap *owner;
} block_header;

void *test_array(size_t count, size_t size) {
    void *memory = count > 0 ? calloc(count, size) : calloc(1, 1);
    require(memory != NULL, "the test ran out of memory");
    return memory;
}

static void *heap_allocate(void *context, size_t size, size_t alignment) {
    counting_heap *memory = context;
    require(alignment > 0 && alignment <= 64 && (alignment & (alignment - 1)) == 0,
            "an alignment is not a power of two up to 64");
    memory->calls++;
    const bool past_failure = memory->fail_at != 0 && memory->calls > memory->fail_at;
    if (memory->calls == memory->fail_at || (past_failure && memory->keep_failing)) {
        memory->failures++;
        return NULL;
    }
    const size_t whole = sizeof(block_header) + 2 * alignment + size;
    char *start = test_array(whole, 1);
    char *block = start + sizeof(block_header);
    while ((uintptr_t)block % (2 * alignment) != alignment) {
        block++;
    }
    const block_header header = {start, size, memory};
    memcpy(block - sizeof header, &header, sizeof header);
    memset(block, 0xA5, size);
    /* Or the padding would hide a small overrun from ASan. */
    ASAN_POISON_MEMORY_REGION(start, (size_t)(block - start));
    ASAN_POISON_MEMORY_REGION(block + size, whole - size - (size_t)(block - start));
    memory->live_blocks++;
    memory->live_bytes += size;
    memory->peak_bytes =
        memory->live_bytes > memory->peak_bytes ? memory->live_bytes : memory->peak_bytes;
    return block;
}

static void heap_release(void *context, void *block, size_t size) {
    counting_heap *memory = context;
    block_header header;
    require(block != NULL, "NULL was released");
    ASAN_UNPOISON_MEMORY_REGION((char *)block - sizeof header, sizeof header);
    memcpy(&header, (char *)block - sizeof header, sizeof header);
    require(header.owner == memory, "a block went back to another allocator");
    require(header.size == size, "a block was released with the wrong size");
    memory->live_blocks--;
    memory->live_bytes -= size;
    free(header.start);
}

fpk_allocator counting_allocator(counting_heap *memory) {
    return (fpk_allocator){heap_allocate, heap_release, memory};
}
