#if defined(_WIN32)
#include <malloc.h>
#else
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE 1 /* for posix_memalign and madvise */
#endif
#if defined(__linux__)
#include <sys/mman.h>
#endif
#endif

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

/* Unlike aligned_alloc, both functions take any size, so nothing is rounded up. */
static void *allocate_aligned(size_t size, size_t alignment) {
#if defined(_WIN32)
    return _aligned_malloc(size, alignment);
#else
    void *memory = NULL;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
#endif
}

static void *system_allocate(size_t size) {
#if defined(MADV_HUGEPAGE)
    /* Traversing a large BVH misses the TLB as often as the cache, unless its pages are huge. */
    const size_t huge_page = (size_t)2 << 20;
    if (size >= huge_page) {
        void *memory = allocate_aligned(size, huge_page);
        if (memory != NULL) {
            (void)madvise(memory, size, MADV_HUGEPAGE);
        }
        return memory;
    }
#endif
    return allocate_aligned(size, FPKI_CACHE_LINE);
}

static void system_release(void *memory) {
#if defined(_WIN32)
    _aligned_free(memory);
#else
    free(memory);
#endif
}

static size_t byte_count(size_t count, size_t item_size) {
    return count == 0 ? 1 : count * item_size;
}

void *fpki_allocate(const fpk_allocator *allocator, size_t count, size_t item_size) {
    if (count > SIZE_MAX / 2 / item_size) {
        return NULL;
    }
    const size_t size = byte_count(count, item_size);
    return allocator->allocate != NULL
               ? allocator->allocate(allocator->context, size, FPKI_CACHE_LINE)
               : system_allocate(size);
}

void fpki_release(const fpk_allocator *allocator, void *memory, size_t count, size_t item_size) {
    if (memory == NULL) {
        return;
    }
    if (allocator->release != NULL) {
        allocator->release(allocator->context, memory, byte_count(count, item_size));
    } else {
        system_release(memory);
    }
}

void fpki_touch_pages(void *memory, size_t size) {
    const size_t smallest_page = 4096;
    for (size_t offset = 0; offset < size; offset += smallest_page) {
        ((volatile char *)memory)[offset] = 0;
    }
}

void *fpki_grow(const fpk_allocator *allocator, void *array, uint32_t *capacity, uint32_t used,
                size_t needed, size_t item_size) {
    if (array != NULL && needed <= *capacity) {
        return array;
    }
    const uint64_t amortised = (uint64_t)*capacity + *capacity / 2;
    const uint64_t wanted = needed > amortised ? needed : amortised;
    void *grown = wanted <= UINT32_MAX ? fpki_allocate(allocator, (size_t)wanted, item_size) : NULL;
    if (grown == NULL) {
        return NULL;
    }
    if (array != NULL) {
        memcpy(grown, array, used * item_size);
        fpki_release(allocator, array, *capacity, item_size);
    }
    *capacity = (uint32_t)wanted;
    return grown;
}
