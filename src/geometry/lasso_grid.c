#include "geometry/lasso_grid.h"

#include "core/memory.h"

#include <string.h>

/* Until it is filled, a cell holds these flags. The second toggles with each edge that crosses the
 * middle of the cell. */
enum { NEAR_OUTLINE = 1, CROSSED = 2 };

/* The ends are in cells, and a.y <= b.y. */
static void mark_edge(const fpki_lasso_grid *grid, vec2d a, vec2d b) {
    const double slope = (b.x - a.x) / (b.y - a.y);
    const int32_t last_row = (int32_t)(b.y + FPKI_GRID_MARGIN);
    for (int32_t row = (int32_t)(a.y - FPKI_GRID_MARGIN); row <= last_row; row++) {
        uint8_t *flags = grid->states + (size_t)row * grid->side;
        const double top = row - FPKI_GRID_MARGIN;
        const double bottom = row + 1 + FPKI_GRID_MARGIN;
        const double enter = top > a.y && top < b.y ? a.x + (top - a.y) * slope : a.x;
        const double leave = bottom > a.y && bottom < b.y ? a.x + (bottom - a.y) * slope : b.x;
        const int32_t last = (int32_t)(fpki_max(enter, leave) + FPKI_GRID_MARGIN);
        for (int32_t i = (int32_t)(fpki_min(enter, leave) - FPKI_GRID_MARGIN); i <= last; i++) {
            flags[i] |= NEAR_OUTLINE;
        }
        if (a.y <= row + 0.5 && row + 0.5 < b.y) {
            flags[(int32_t)(a.x + (row + 0.5 - a.y) * slope)] ^= CROSSED;
        }
    }
}

/* Turns the flags into states by the even-odd rule, and sums them. */
static void fill_cells(const fpki_lasso_grid *grid) {
    const size_t side = grid->side;
    memset(grid->sums, 0, (side + 1) * sizeof *grid->sums);
    for (size_t row = 0; row < side; row++) {
        uint8_t *states = grid->states + row * side;
        const uint32_t *above = grid->sums + row * (side + 1);
        uint32_t *sums = grid->sums + (row + 1) * (side + 1);
        uint32_t parity = 0;
        uint32_t sum = 0;
        sums[0] = 0;
        for (size_t i = 0; i < side; i++) {
            static const uint8_t by_flags[4] = {FPKI_OUTSIDE, FPKI_STRADDLING, FPKI_INSIDE,
                                                FPKI_STRADDLING};
            parity = (parity & CROSSED) ^ states[i];
            const uint8_t state = by_flags[parity];
            states[i] = state;
            sum += state;
            sums[i + 1] = above[i + 1] + sum;
        }
    }
}

/* The table and the states share one allocation, with an item for each entry of the table. */
enum { BYTES_PER_ENTRY = sizeof(uint32_t) + sizeof(uint8_t) };

static size_t entry_count(uint32_t side) {
    return ((size_t)side + 1) * (side + 1);
}

bool fpki_lasso_grid_make(const fpk_allocator *allocator, const fpki_segment2 *edges,
                          uint32_t count, const fpki_window *bounds, uint32_t side,
                          fpki_lasso_grid *grid) {
    uint32_t *sums = fpki_allocate(allocator, entry_count(side), BYTES_PER_ENTRY);
    if (sums == NULL) {
        return false;
    }
    /* The bounds run from the middle of the second cell to that of the last but one. */
    const vec2d scale = {(side - 3) / (bounds->max.x - bounds->min.x),
                         (side - 3) / (bounds->max.y - bounds->min.y)};
    const vec2d origin = {bounds->min.x - 1.5 / scale.x, bounds->min.y - 1.5 / scale.y};
    *grid = (fpki_lasso_grid){origin, scale, {1 / scale.x, 1 / scale.y},
                              side,   sums,  (uint8_t *)(sums + entry_count(side))};
    memset(grid->states, 0, (size_t)side * side);
    for (uint32_t i = 0; i < count; i++) {
        if (edges[i].a.x < INFINITY) {
            const vec2d a = fpki_grid_position(grid, vec2d_from(edges[i].a));
            const vec2d b = fpki_grid_position(grid, vec2d_from(edges[i].b));
            mark_edge(grid, a.y <= b.y ? a : b, a.y <= b.y ? b : a);
        }
    }
    fill_cells(grid);
    return true;
}

void fpki_lasso_grid_release(const fpk_allocator *allocator, const fpki_lasso_grid *grid) {
    fpki_release(allocator, grid->sums, entry_count(grid->side), BYTES_PER_ENTRY);
}
