#include "bvh/morton_sort.h"

#include "math/simd_f32.h"

#include <math.h>

enum {
    MAX_BITS = 11, /* of a cell's number in one pass */
    MAX_UNSORTED = 4,
    MAX_PASSES = 24
};

/* A point's cell is the union of one entry from each axis's table. */
typedef struct grid {
    f32x4 min, scale, last;
    uint16_t cell_bits[3][1 << MAX_BITS];
} grid;

/* Each bit, from the highest down, halves the cells' longest side. Returns false if the points
 * coincide. */
static bool fit_grid(grid *cells, const fpki_morton_point *points, uint32_t count, uint32_t bits) {
    f32x4 min = f32x4_splat(INFINITY);
    f32x4 max = f32x4_splat(-INFINITY);
    for (uint32_t i = 0; i < count; i++) {
        const f32x4 position = f32x4_xyz(f32x4_load(&points[i]));
        min = f32x4_min(min, position);
        max = f32x4_max(max, position);
    }
    float sides[4];
    f32x4_store(sides, f32x4_sub(max, min));
    uint8_t axes[MAX_BITS];
    for (uint32_t bit = bits; bit-- > 0;) {
        const size_t longer = sides[1] > sides[0];
        axes[bit] = (uint8_t)(sides[2] > sides[longer] ? 2 : longer);
        sides[axes[bit]] /= 2;
    }
    uint32_t lengths[3] = {1, 1, 1};
    cells->cell_bits[0][0] = cells->cell_bits[1][0] = cells->cell_bits[2][0] = 0;
    for (uint32_t bit = 0; bit < bits; bit++) {
        uint16_t *table = cells->cell_bits[axes[bit]];
        const uint32_t length = lengths[axes[bit]];
        for (uint32_t i = 0; i < length; i++) {
            table[length + i] = (uint16_t)(table[i] | 1U << bit);
        }
        lengths[axes[bit]] *= 2;
    }
    cells->min = min;
    cells->scale = f32x4_div(f32x4_splat(1), f32x4_add(f32x4_load(sides), f32x4_splat(0x1p-126F)));
    cells->last = f32x4_set((float)lengths[0] - 1, (float)lengths[1] - 1, (float)lengths[2] - 1, 0);
    return f32x4_le(max, min) != 0xF;
}

FPKI_INLINE uint16_t cell_of(const grid *cells, const fpki_morton_point *point) {
    const f32x4 offset = f32x4_sub(f32x4_xyz(f32x4_load(point)), cells->min);
    int32_t steps[4];
    f32x4_store_integers(steps, f32x4_min(f32x4_mul(offset, cells->scale), cells->last));
    return cells->cell_bits[0][steps[0]] | cells->cell_bits[1][steps[1]] |
           cells->cell_bits[2][steps[2]];
}

/* Makes one pass of a counting sort, and sets every depth but the first. Points in one cell get
 * `depth + bits`. Returns false, and does nothing, if the points coincide. */
static FPKI_NOINLINE bool sort_into_cells(fpki_morton_point *points, uint32_t count,
                                          fpki_morton_point *scratch, uint16_t *depths,
                                          uint32_t depth, uint32_t bits) {
    grid cells;
    if (!fit_grid(&cells, points, count, bits)) {
        return false;
    }
    uint32_t next[(1 << MAX_BITS) + 1];
    memset(next, 0, ((1U << bits) + 1) * sizeof *next);
    const uint16_t first_depth = depths[0];
    for (uint32_t i = 0; i < count; i++) {
        depths[i] = cell_of(&cells, &points[i]);
        next[depths[i] + 1]++;
    }
    for (uint32_t cell = 1; cell < 1U << bits; cell++) {
        next[cell] += next[cell - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        scratch[next[depths[i]]++] = points[i];
    }
    uint32_t last_cell = 0;
    for (uint32_t i = 0; i < count; i++) {
        points[i] = scratch[i];
        const uint32_t cell = cell_of(&cells, &scratch[i]);
        depths[i] = (uint16_t)(depth + bits - fpki_highest_bit(2 * (cell ^ last_cell) + 1));
        last_cell = cell;
    }
    depths[0] = first_depth;
    return true;
}

static void sort_range(fpki_morton_point *points, uint32_t count, fpki_morton_point *scratch,
                       uint16_t *depths, uint32_t depth, uint32_t passes_left) {
    const uint32_t wanted_bits = fpki_highest_bit(count) + 1;
    const uint32_t bits = wanted_bits < MAX_BITS ? wanted_bits : MAX_BITS;
    if (!sort_into_cells(points, count, scratch, depths, depth, bits) || passes_left == 0) {
        return;
    }
    for (uint32_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && depths[end] == depth + bits) {
            end++;
        }
        if (end - first > MAX_UNSORTED) {
            sort_range(points + first, end - first, scratch, depths + first, depth + bits,
                       passes_left - 1);
        }
    }
}

void fpki_morton_sort(fpki_morton_point *points, uint32_t count, fpki_morton_point *scratch,
                      uint16_t *depths) {
    for (uint32_t i = 0; i < count; i++) {
        depths[i] = i > 0;
    }
    if (count > 1) {
        sort_range(points, count, scratch, depths, 1, MAX_PASSES - 1);
    }
}
