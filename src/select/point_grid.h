/* Sorts a batch's projected points into its grid, and finds the open ones behind a window. */
#ifndef FPK_SELECT_POINT_GRID_H
#define FPK_SELECT_POINT_GRID_H

#include "select/point_batch.h"

/* Returns the columns or the rows of eight coordinates. It never descends, so the cells between
 * those of a window's sides hold all the points in the window. */
FPKI_INLINE f32x8 fpki_point_cells(const fpki_point_grid *grid, size_t axis, f32x8 coordinates) {
    const f32x8 steps = f32x8_mul(f32x8_sub(coordinates, f32x8_splat(grid->min[axis])),
                                  f32x8_splat(grid->scales[axis]));
    return f32x8_truncate(
        f32x8_min(f32x8_max(steps, f32x8_splat(0)), f32x8_splat(grid->last_cells[axis])));
}

/* Rows are high and columns narrow, since each row costs a query a loop and a column nothing. */
FPKI_INLINE void fpki_point_grid_shape(fpki_point_grid *grid, uint32_t count) {
    const double row_height = 3; /* in mean distances between points */
    const double width = fpki_max(grid->max[0] - grid->min[0], 0x1p-10);
    const double height = fpki_max(grid->max[1] - grid->min[1], 0x1p-10);
    const double rows =
        floor(fpki_min(fpki_max(sqrt(count * height / width) / row_height, 1), count / 2.0));
    const double columns = floor(count / 2.0 / rows);
    grid->column_count = (uint32_t)columns;
    grid->scales[0] = (float)(columns / width);
    grid->scales[1] = (float)(rows / height);
    grid->last_cells[0] = (float)(columns - 1);
    grid->last_cells[1] = (float)(rows - 1);
}

/* A counting sort of two or more points. The grid's bounds must be set. */
FPKI_INLINE void fpki_point_grid_fill(fpki_point_batch *batch) {
    fpki_point_grid *grid = &batch->grid;
    const fpki_screen_points *projected = &batch->projected;
    const uint32_t count = batch->count;
    fpki_point_grid_shape(grid, count);
    for (uint32_t i = 0; i < count; i += FPKI_LANES) {
        f32x8_store_integers(batch->cells + i,
                             f32x8_madd(fpki_point_cells(grid, 1, f32x8_load(projected->y + i)),
                                        f32x8_splat((float)grid->column_count),
                                        fpki_point_cells(grid, 0, f32x8_load(projected->x + i))));
    }
    const uint32_t cell_count = grid->column_count * ((uint32_t)grid->last_cells[1] + 1);
    memset(grid->starts, 0, (cell_count + 2) * sizeof *grid->starts);
    for (uint32_t i = 0; i < count; i++) {
        grid->starts[batch->cells[i] + 2]++;
    }
    for (uint32_t cell = 2, sum = 0; cell <= cell_count; cell++) {
        sum += grid->starts[cell];
        grid->starts[cell] = (uint16_t)sum;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = grid->starts[batch->cells[i] + 1]++;
        grid->points.x[place] = projected->x[i];
        grid->points.y[place] = projected->y[i];
        grid->points.depths[place] = projected->depths[i];
        grid->origins[place] = (uint16_t)i;
    }
    for (uint32_t i = count; i < count + 2 * FPKI_LANES; i++) {
        grid->points.x[i] = grid->points.y[i] = 0;
        grid->points.depths[i] = -INFINITY;
    }
    grid->open_count = count;
}

FPKI_INLINE void fpki_close_point(fpki_point_batch *batch, uint32_t place,
                                  fpki_point_verdict verdict) {
    batch->grid.points.depths[place] = -INFINITY;
    batch->grid.open_count--;
    batch->verdicts[batch->grid.origins[place]] = (uint8_t)verdict;
}

/* What an occluder may hide: the points in a window that are beyond a linear depth. */
typedef struct fpki_shadow {
    float min[2], max[2];
    float depth;
    int32_t first_cell[2], last_cell[2];
} fpki_shadow;

/* Sets the cells from the window. */
FPKI_INLINE void fpki_shadow_find_cells(const fpki_point_grid *grid, fpki_shadow *shadow) {
    const f32x4 min = f32x4_set(grid->min[0], grid->min[1], 0, 0);
    const f32x4 scales = f32x4_set(grid->scales[0], grid->scales[1], 0, 0);
    const f32x4 last = f32x4_set(grid->last_cells[0], grid->last_cells[1], 0, 0);
    const f32x4 sides = f32x4_set(shadow->min[0], shadow->min[1], shadow->max[0], shadow->max[1]);
    const f32x4 steps =
        f32x4_mul(f32x4_sub(sides, f32x4_join_xy(min, min)), f32x4_join_xy(scales, scales));
    int32_t cells[4];
    f32x4_store_integers(cells,
                         f32x4_min(f32x4_max(steps, f32x4_splat(0)), f32x4_join_xy(last, last)));
    memcpy(shadow->first_cell, cells, sizeof shadow->first_cell);
    memcpy(shadow->last_cell, cells + 2, sizeof shadow->last_cell);
}

FPKI_INLINE uint32_t fpki_eight_in_shadow(const fpki_screen_points *points,
                                          const fpki_shadow *shadow, uint32_t first) {
    const f32x8 x = f32x8_load(points->x + first);
    const f32x8 y = f32x8_load(points->y + first);
    const f32x8 across = f32x8_or(f32x8_sub(x, f32x8_splat(shadow->min[0])),
                                  f32x8_sub(f32x8_splat(shadow->max[0]), x));
    const f32x8 down = f32x8_or(f32x8_sub(y, f32x8_splat(shadow->min[1])),
                                f32x8_sub(f32x8_splat(shadow->max[1]), y));
    const f32x8 behind = f32x8_sub(f32x8_splat(shadow->depth), f32x8_load(points->depths + first));
    return f32x8_signs(f32x8_andnot(f32x8_or(across, down), behind));
}

/* Iterates over the open points in a shadow, 16 places at a time. */
typedef struct fpki_shadow_reader {
    const fpki_point_grid *grid;
    const fpki_shadow *shadow;
    int32_t row;
    uint32_t next, end; /* the places that are left in the row */
} fpki_shadow_reader;

FPKI_INLINE fpki_shadow_reader fpki_shadow_reader_make(const fpki_point_grid *grid,
                                                       const fpki_shadow *shadow) {
    return (fpki_shadow_reader){grid, shadow, shadow->first_cell[1], 0, 0};
}

/* Sets a bit in *found for each point from *first on, or returns false after the last. */
FPKI_INLINE bool fpki_read_shadow(fpki_shadow_reader *reader, uint32_t *first, uint32_t *found) {
    const fpki_point_grid *grid = reader->grid;
    const fpki_shadow *shadow = reader->shadow;
    if (reader->next >= reader->end) {
        if (reader->row > shadow->last_cell[1]) {
            return false;
        }
        const uint16_t *starts = grid->starts + (size_t)reader->row++ * grid->column_count;
        reader->next = starts[shadow->first_cell[0]];
        reader->end = starts[shadow->last_cell[0] + 1];
    }
    const uint32_t left = reader->end - reader->next;
    *first = reader->next;
    *found = (fpki_eight_in_shadow(&grid->points, shadow, *first) |
              fpki_eight_in_shadow(&grid->points, shadow, *first + FPKI_LANES) << FPKI_LANES) &
             ((1U << (left < 2 * FPKI_LANES ? left : 2 * FPKI_LANES)) - 1);
    reader->next += 2 * FPKI_LANES;
    return true;
}

FPKI_INLINE bool fpki_shadow_has_point(const fpki_point_grid *grid, const fpki_shadow *shadow) {
    fpki_shadow_reader reader = fpki_shadow_reader_make(grid, shadow);
    uint32_t first = 0;
    uint32_t found = 0;
    while (found == 0 && fpki_read_shadow(&reader, &first, &found)) {
    }
    return found != 0;
}

/* Writes `first` plus each set bit of four, then junk up to four, and returns their number. */
FPKI_INLINE uint32_t fpki_list_four(uint32_t first, uint32_t bits, uint32_t *places) {
    static const uint32_t lanes[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    const simde__m128i offsets = simde_mm_castps_si128(f32x4_load(lanes[bits]));
    f32x4_store(places, simde_mm_castsi128_ps(
                            simde_mm_add_epi32(offsets, simde_mm_set1_epi32((int32_t)first))));
    return (uint32_t)(0x4332322132212110U >> 4 * bits) & 7; /* a digit for each value of `bits` */
}

/* Sets the batch's places to those of the open points in a shadow, and returns their number. */
FPKI_INLINE uint32_t fpki_list_shadow(fpki_point_batch *batch, const fpki_shadow *shadow) {
    const fpki_shadow copy = *shadow; /* which no store below can alias */
    fpki_shadow_reader reader = fpki_shadow_reader_make(&batch->grid, &copy);
    uint32_t count = 0;
    for (uint32_t first = 0, found = 0; fpki_read_shadow(&reader, &first, &found);) {
        for (uint32_t i = 0; i < 2 * FPKI_LANES; i += 4) {
            count += fpki_list_four(first + i, found >> i & 0xF, batch->places + count);
        }
    }
    return count;
}

/* Leaves all the points in a shadow to their rays. */
FPKI_INLINE void fpki_shadow_leave_undecided(fpki_point_batch *batch, const fpki_shadow *shadow) {
    for (uint32_t i = fpki_list_shadow(batch, shadow); i-- > 0;) {
        fpki_close_point(batch, batch->places[i], FPKI_POINT_UNDECIDED);
    }
}

#endif
