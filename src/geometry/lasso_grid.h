/* A grid over a lasso's bounds, which knows the cells that are wholly inside or outside. A
 * summed-area table (Crow 1984) tells the same of any rectangle of cells in constant time. */
#ifndef FPK_GEOMETRY_LASSO_GRID_H
#define FPK_GEOMETRY_LASSO_GRID_H

#include "geometry/lasso_outline.h"
#include "math/simd_f32.h"
#include "math/window.h"

typedef enum fpki_overlap { FPKI_OUTSIDE, FPKI_STRADDLING, FPKI_INSIDE } fpki_overlap;

/* A cell's state also holds this part of a cell beyond it, which covers its users' rounding. */
#define FPKI_GRID_MARGIN 0.0625

/* The outermost cells are outside, so a point that is off the grid can be clamped to it. */
typedef struct fpki_lasso_grid {
    vec2d origin, scale; /* a pixel is at the cell (pixel - origin) * scale */
    vec2d cell_size;     /* in pixels */
    uint32_t side;       /* in cells */
    /* Row y and column x of this table, whose side is one longer, sum the states before both. */
    uint32_t *sums;
    uint8_t *states; /* each cell's fpki_overlap, by rows */
} fpki_lasso_grid;

/* `bounds` has an area, and holds those edges whose a.x is finite. `side` is at least 4. Returns
 * false if memory ran out. */
bool fpki_lasso_grid_make(const fpk_allocator *allocator, const fpki_segment2 *edges,
                          uint32_t count, const fpki_window *bounds, uint32_t side,
                          fpki_lasso_grid *grid);
void fpki_lasso_grid_release(const fpk_allocator *allocator, const fpki_lasso_grid *grid);

FPKI_INLINE vec2d fpki_grid_position(const fpki_lasso_grid *grid, vec2d pixel) {
    return (vec2d){(pixel.x - grid->origin.x) * grid->scale.x,
                   (pixel.y - grid->origin.y) * grid->scale.y};
}

FPKI_INLINE vec2d fpki_grid_pixel(const fpki_lasso_grid *grid, vec2d position) {
    return (vec2d){grid->origin.x + position.x * grid->cell_size.x,
                   grid->origin.y + position.y * grid->cell_size.y};
}

/* A rectangle of cells, ends included. */
typedef struct fpki_cell_range {
    int32_t left, top, right, bottom;
} fpki_cell_range;

/* Takes the least x and y of a window and then the greatest, in cells, and clamps them to the grid.
 * A NaN gives 0. */
FPKI_INLINE fpki_cell_range fpki_grid_clamp(const fpki_lasso_grid *grid, f32x4 sides) {
    int32_t cells[4];
    f32x4_store_integers(
        cells, f32x4_min(f32x4_max(sides, f32x4_splat(0)), f32x4_splat((float)grid->side - 1)));
    return (fpki_cell_range){cells[0], cells[1], cells[2], cells[3]};
}

FPKI_INLINE fpki_cell_range fpki_grid_cells(const fpki_lasso_grid *grid,
                                            const fpki_window *window) {
    const vec2d min = fpki_grid_position(grid, window->min);
    const vec2d max = fpki_grid_position(grid, window->max);
    return fpki_grid_clamp(grid, f32x4_set((float)min.x, (float)min.y, (float)max.x, (float)max.y));
}

/* The result is FPKI_STRADDLING if the outline comes near any of the cells. */
FPKI_INLINE fpki_overlap fpki_grid_overlap(const fpki_lasso_grid *grid, fpki_cell_range cells) {
    const uint32_t *above = grid->sums + (size_t)cells.top * (grid->side + 1);
    const uint32_t *below = grid->sums + ((size_t)cells.bottom + 1) * (grid->side + 1);
    const uint32_t sum =
        below[cells.right + 1] - below[cells.left] - above[cells.right + 1] + above[cells.left];
    const int32_t area = (cells.right + 1 - cells.left) * (cells.bottom + 1 - cells.top);
    return (fpki_overlap)((sum > 0) + (sum == FPKI_INSIDE * (uint32_t)area));
}

#endif
