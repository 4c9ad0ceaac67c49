#include "raycast/hit_heap.h"

static bool outranks_at(const fpki_hit_heap *heap, size_t i, size_t j) {
    return heap->outranks(heap->context, &heap->hits[i], &heap->hits[j]);
}

static void swap_hits(const fpki_hit_heap *heap, size_t i, size_t j) {
    const fpk_hit swapped = heap->hits[i];
    heap->hits[i] = heap->hits[j];
    heap->hits[j] = swapped;
}

static void sift_down(const fpki_hit_heap *heap, size_t size) {
    for (size_t parent = 0, child = 1; child < size; parent = child, child = 2 * child + 1) {
        if (child + 1 < size && outranks_at(heap, child, child + 1)) {
            child++;
        }
        if (!outranks_at(heap, parent, child)) {
            return;
        }
        swap_hits(heap, parent, child);
    }
}

void fpki_hit_heap_offer(fpki_hit_heap *heap, const fpk_hit *hit) {
    size_t i = heap->count++;
    if (i < heap->capacity) {
        heap->hits[i] = *hit;
        for (; i > 0 && outranks_at(heap, (i - 1) / 2, i); i = (i - 1) / 2) {
            swap_hits(heap, i, (i - 1) / 2);
        }
    } else if (heap->capacity > 0 && heap->outranks(heap->context, hit, &heap->hits[0])) {
        heap->hits[0] = *hit;
        sift_down(heap, heap->capacity);
    }
}

void fpki_hit_heap_sort(const fpki_hit_heap *heap) {
    for (size_t size = heap->count < heap->capacity ? heap->count : heap->capacity; size > 1;
         size--) {
        swap_hits(heap, 0, size - 1);
        sift_down(heap, size - 1);
    }
}
