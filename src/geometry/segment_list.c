#include "geometry/segment_list.h"

#include "core/memory.h"
#include "core/radix_sort.h"
#include "math/window.h"

#include <string.h>

enum { FIRST_CAPACITY = 256 };

void fpki_segment_list_add(fpki_segment_list *list, fpk_vec2 a, fpk_vec2 b) {
    if ((a.x == b.x && a.y == b.y) || list->ran_out_of_memory) {
        return;
    }
    if (list->count == list->capacity) {
        fpki_segment2 *grown =
            fpki_grow(list->allocator, list->segments, &list->capacity, list->count,
                      (size_t)list->count + FIRST_CAPACITY, sizeof *grown);
        if (grown == NULL) {
            list->ran_out_of_memory = true;
            return;
        }
        list->segments = grown;
    }
    list->segments[list->count++] = (fpki_segment2){a, b};
}

static vec2d middle_of(const fpki_segment2 *segment) {
    return (vec2d){0.5 * segment->a.x + 0.5 * segment->b.x,
                   0.5 * segment->a.y + 0.5 * segment->b.y};
}

/* Takes a fraction from 0 to 1, and returns 16 bits of it with a zero before each. */
static uint32_t spread_bits(double fraction) {
    uint32_t bits = (uint32_t)(fpki_max(fraction, 0) * 0xFFFF);
    bits = (bits | bits << 8) & 0x00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

static void write_morton_keys(const fpki_segment_list *list, uint64_t *keys) {
    fpki_window bounds = fpki_empty_window();
    for (uint32_t i = 0; i < list->count; i++) {
        bounds = fpki_window_extend(bounds, middle_of(&list->segments[i]));
    }
    const vec2d size = vec2d_sub(bounds.max, bounds.min);
    for (uint32_t i = 0; i < list->count; i++) {
        const vec2d offset = vec2d_sub(middle_of(&list->segments[i]), bounds.min);
        const uint64_t code = spread_bits(offset.x / size.x) << 1 | spread_bits(offset.y / size.y);
        keys[i] = code << 32 | i;
    }
}

bool fpki_segment_list_sort(fpki_segment_list *list) {
    const uint32_t count = list->count;
    const size_t bytes = 2 * sizeof(uint64_t) + sizeof(fpki_segment2);
    uint64_t *keys = fpki_allocate(list->allocator, count, bytes);
    if (keys == NULL) {
        return false;
    }
    write_morton_keys(list, keys);
    fpki_sort_by_upper_half(keys, count, keys + count);
    fpki_segment2 *sorted = (fpki_segment2 *)(keys + 2 * (size_t)count);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = list->segments[(uint32_t)keys[i]];
    }
    if (count > 0) {
        memcpy(list->segments, sorted, count * sizeof *sorted);
    }
    fpki_release(list->allocator, keys, count, bytes);
    return true;
}

void fpki_segment_list_release(fpki_segment_list *list) {
    fpki_release(list->allocator, list->segments, list->capacity, sizeof *list->segments);
    *list = (fpki_segment_list){.allocator = list->allocator};
}
