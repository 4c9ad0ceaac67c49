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

/* A counting sort of two or more points. The grid's bounds must be set. No loop stores to an
 * address that takes two loads to find, since the next step's loads may have to wait for it. */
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
    memset(grid->starts, 0, (cell_count + 1) * sizeof *grid->starts);
    for (uint32_t i = 0; i < count; i++) {
        batch->grid_places[i] = grid->starts[batch->cells[i] + 1]++;
    }
    for (uint32_t cell = 1, sum = 0; cell <= cell_count; cell++) {
        sum += grid->starts[cell];
        grid->starts[cell] = (uint16_t)sum;
    }
    for (uint32_t i = 0; i < count; i++) {
        batch->grid_places[i] = (uint16_t)(batch->grid_places[i] + grid->starts[batch->cells[i]]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = batch->grid_places[i];
        const fpk_vec3 point = {projected->x[i], projected->y[i], projected->depths[i]};
        grid->points.x[place] = point.x;
        grid->points.y[place] = point.y;
        grid->points.depths[place] = point.z;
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
    batch->grid.verdicts[place] = (uint8_t)verdict;
}

FPKI_INLINE float fpki_farthest_open_depth(const fpki_point_batch *batch) {
    const float *depths = batch->grid.points.depths;
    f32x8 low = f32x8_splat(-INFINITY);
    f32x8 high = low;
    for (uint32_t i = 0; i < batch->count; i += 2 * FPKI_LANES) {
        low = f32x8_max(low, f32x8_load(depths + i));
        high = f32x8_max(high, f32x8_load(depths + i + FPKI_LANES));
    }
    return f32x4_x(f32x4_max3(f32x8_reduce_max3(low, high, high)));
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

/* The open points in up to four runs of 16 places, as a bit for each place. */
typedef struct fpki_point_runs {
    uint64_t points;
    uint64_t far_places; /* those beyond a given linear depth, in the shadow or not */
    uint32_t firsts[4];
} fpki_point_runs;

/* Returns false after the last run. */
FPKI_INLINE bool fpki_read_runs(fpki_shadow_reader *reader, float far_depth,
                                fpki_point_runs *runs) {
    uint32_t count = 0;
    runs->points = runs->far_places = 0;
    for (uint32_t found = 0; count < 4 && fpki_read_shadow(reader, &runs->firsts[count], &found);
         count++) {
        const float *depths = reader->grid->points.depths + runs->firsts[count];
        const uint32_t beyond = f32x8_lt(f32x8_splat(far_depth), f32x8_load(depths)) |
                                f32x8_lt(f32x8_splat(far_depth), f32x8_load(depths + FPKI_LANES))
                                    << FPKI_LANES;
        runs->far_places |= (uint64_t)beyond << 16 * count;
        runs->points |= (uint64_t)found << 16 * count;
    }
    return count > 0;
}

FPKI_INLINE uint32_t fpki_run_place(const fpki_point_runs *runs, uint32_t bit) {
    return runs->firsts[bit / 16] + bit % 16;
}

/* Leaves all the points in a shadow to their rays. */
FPKI_INLINE void fpki_shadow_leave_undecided(fpki_point_batch *batch, const fpki_shadow *shadow) {
    fpki_shadow_reader reader = fpki_shadow_reader_make(&batch->grid, shadow);
    for (uint32_t first = 0, found = 0; fpki_read_shadow(&reader, &first, &found);) {
        for (; found != 0; found &= found - 1) {
            fpki_close_point(batch, first + fpki_lowest_bit(found), FPKI_POINT_UNDECIDED);
        }
    }
}

#endif
