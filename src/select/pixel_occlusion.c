#include "select/pixel_occlusion.h"

enum {
    SUBDIVISION = 4,
    /* Further than this from the screen's origin, in pixels, nothing is occluded. */
    MAX_PIXEL = 1 << 22,
    /* An ordinary search wastes less than this, and would gain nothing from samples. */
    WORK_BEFORE_SAMPLING = 48 * FPKI_WORK_PER_RAY,
    /* A square of this many samples a side, of any one grid, is cached without collisions. */
    CACHED_SIDE = 22
};
_Static_assert(CACHED_SIDE *CACHED_SIDE <= FPKI_PIXEL_CACHE_SIZE, "the square must fit");

/* The rule must hold within this many pixels of a point. Otherwise a straight edge that ran exactly
 * along a line of a grid would have all four corners of a cell on one of its faces. */
#define MARGIN (0.5 / FPKI_STEPS_PER_PIXEL)

/* Returns the last step at or before a coordinate in pixels. `& -spacing` then gives the last line
 * of a coarser grid. */
static int32_t grid_floor(double pixels) {
    const double steps = (pixels - 0.5) * FPKI_STEPS_PER_PIXEL;
    const int32_t truncated = (int32_t)steps;
    return truncated - (steps < truncated);
}

/* The first and last of the finest grid's cells, on each axis. */
typedef struct step_range {
    int32_t first_x, first_y, last_x, last_y;
} step_range;

static step_range cells_around(const fpki_window *window) {
    return (step_range){grid_floor(window->min.x - MARGIN), grid_floor(window->min.y - MARGIN),
                        grid_floor(window->max.x + MARGIN), grid_floor(window->max.y + MARGIN)};
}

static bool is_near_screen(const fpki_window *window) {
    return window->min.x > -MAX_PIXEL && window->min.y > -MAX_PIXEL && window->max.x < MAX_PIXEL &&
           window->max.y < MAX_PIXEL;
}

/* ---- The rule. */

static bool cell_occludes(const fpki_depth_cell *cell, const fpki_occludee *occludee) {
    if (cell->flat_slot == occludee->short_edge_slot && cell->flat_slot != FPKI_NONE) {
        return true;
    }
    return cell->priority != occludee->priority ? cell->priority > occludee->priority
                                                : occludee->depth > cell->max_depth;
}

/* Casts only as many of the square's corners as it takes to tell. */
static bool square_occludes(const fpki_select_context *context, const fpki_occludee *point,
                            fpki_grid_square square) {
    fpki_depth_sample corners[4];
    for (int32_t i = 0; i < 4; i++) {
        corners[i] = fpki_depth_sample_cast(context, square.x + i % 2 * square.side,
                                            square.y + i / 2 * square.side);
        const fpki_depth_cell cell = fpki_depth_cell_make(corners, (size_t)i + 1, square.side);
        if (!cell_occludes(&cell, point)) {
            return false;
        }
    }
    return true;
}

static bool any_grid_occludes(const fpki_select_context *context, const fpki_occludee *point,
                              int32_t x, int32_t y) {
    for (int32_t side = FPKI_STEPS_PER_PIXEL; side > 0; side /= SUBDIVISION) {
        if (square_occludes(context, point, (fpki_grid_square){x & -side, y & -side, side})) {
            return true;
        }
    }
    return false;
}

bool fpki_pixels_occlude_point(const fpki_select_context *context, const fpki_occludee *point) {
    if (!is_near_screen(&point->window)) {
        return false;
    }
    const step_range range = cells_around(&point->window);
    for (int32_t y = range.first_y; y <= range.last_y; y++) {
        for (int32_t x = range.first_x; x <= range.last_x; x++) {
            if (!any_grid_occludes(context, point, x, y)) {
                return false;
            }
        }
    }
    return true;
}

/* ---- The cache, and its credit. */

void fpki_pixel_occlusion_init(fpki_pixel_occlusion *occlusion,
                               const fpki_select_context *context) {
    occlusion->context = context;
    occlusion->credit = -WORK_BEFORE_SAMPLING;
    occlusion->has_started = false;
}

void fpki_pixels_add_wasted_work(fpki_pixel_occlusion *occlusion, uint32_t work) {
    occlusion->credit += work;
    if (occlusion->credit > 0 && !occlusion->has_started) {
        memset(occlusion->samples, 0, sizeof occlusion->samples);
        memset(occlusion->cells, 0, sizeof occlusion->cells);
        occlusion->free_pixel_count = CACHED_SIDE * CACHED_SIDE;
        occlusion->has_started = true;
    }
}

static bool pay_for_sample(fpki_pixel_occlusion *occlusion, fpki_grid_square corner) {
    if (occlusion->free_pixel_count > 0 && corner.side == FPKI_STEPS_PER_PIXEL) {
        occlusion->free_pixel_count--;
        return true;
    }
    if (occlusion->credit <= 0) {
        return false;
    }
    occlusion->credit -= FPKI_WORK_PER_RAY;
    return true;
}

/* The cache's size is prime, so every grid spreads over all of it. */
static size_t cache_index(fpki_grid_square square) {
    const uint64_t origin = (uint64_t)1 << 40; /* keeps the sum positive */
    return (size_t)((origin + (uint64_t)(square.x + (int64_t)square.y * CACHED_SIDE) +
                     (uint64_t)square.side * 131) %
                    FPKI_PIXEL_CACHE_SIZE);
}

static bool is_same_square(fpki_grid_square a, fpki_grid_square b) {
    return a.x == b.x && a.y == b.y && a.side == b.side;
}

/* Returns false if a corner is not cached, and the credit is spent. */
static FPKI_NOINLINE bool sample_cell(fpki_pixel_occlusion *occlusion, fpki_grid_square square,
                                      fpki_cached_cell *entry) {
    fpki_depth_sample corners[4];
    for (int32_t i = 0; i < 4; i++) {
        const fpki_grid_square corner = {square.x + i % 2 * square.side,
                                         square.y + i / 2 * square.side, square.side};
        fpki_cached_sample *cached = &occlusion->samples[cache_index(corner)];
        if (!is_same_square(cached->square, corner)) {
            if (!pay_for_sample(occlusion, corner)) {
                return false;
            }
            *cached = (fpki_cached_sample){
                corner, fpki_depth_sample_cast(occlusion->context, corner.x, corner.y)};
        }
        corners[i] = cached->sample;
    }
    *entry = (fpki_cached_cell){square, fpki_depth_cell_make(corners, 4, square.side)};
    return true;
}

/* ---- Culling. */

typedef struct cull_query {
    fpki_pixel_occlusion *occlusion;
    const fpki_occludee *occludee;
    vec2d cursor;
    double radius;
    double extent; /* of the occludee, in steps */
} cull_query;

static bool is_out_of_reach(const cull_query *query, fpki_grid_square square) {
    const double half = 0.5 * square.side / FPKI_STEPS_PER_PIXEL;
    const double x =
        fpki_max(fabs(fpki_steps_to_pixels(square.x) + half - query->cursor.x) - half, 0);
    const double y =
        fpki_max(fabs(fpki_steps_to_pixels(square.y) + half - query->cursor.y) - half, 0);
    return x * x + y * y > query->radius * query->radius;
}

/* A finer grid is worth its rays only if one of the cell's corners could occlude by itself. */
static bool is_worth_subdividing(const fpki_depth_cell *cell, const fpki_occludee *occludee) {
    return cell->min_depth < (occludee->short_edge_slot != FPKI_NONE ? INFINITY : occludee->depth);
}

static step_range intersect(step_range range, fpki_grid_square square) {
    const int32_t last_x = square.x + square.side - 1;
    const int32_t last_y = square.y + square.side - 1;
    return (step_range){range.first_x > square.x ? range.first_x : square.x,
                        range.first_y > square.y ? range.first_y : square.y,
                        range.last_x < last_x ? range.last_x : last_x,
                        range.last_y < last_y ? range.last_y : last_y};
}

static bool cull_range(const cull_query *query, step_range range, int32_t spacing);

FPKI_INLINE bool cull_cell(const cull_query *query, step_range range, fpki_grid_square square) {
    fpki_cached_cell *entry = &query->occlusion->cells[cache_index(square)];
    const bool is_cached = is_same_square(entry->square, square);
    if ((is_cached && cell_occludes(&entry->cell, query->occludee)) ||
        is_out_of_reach(query, square)) {
        return true;
    }
    if (!is_cached && !sample_cell(query->occlusion, square, entry)) {
        return false;
    }
    return cell_occludes(&entry->cell, query->occludee) ||
           (square.side > 1 && 2 * square.side > query->extent &&
            is_worth_subdividing(&entry->cell, query->occludee) &&
            cull_range(query, intersect(range, square), square.side / SUBDIVISION));
}

static bool cull_range(const cull_query *query, step_range range, int32_t spacing) {
    for (int32_t y = range.first_y & -spacing; y <= range.last_y; y += spacing) {
        for (int32_t x = range.first_x & -spacing; x <= range.last_x; x += spacing) {
            if (!cull_cell(query, range, (fpki_grid_square){x, y, spacing})) {
                return false;
            }
        }
    }
    return true;
}

bool fpki_pixels_cull(fpki_pixel_occlusion *occlusion, const fpki_occludee *occludee, vec2d cursor,
                      double radius) {
    const fpki_window window = {{fpki_max(occludee->window.min.x, cursor.x - radius),
                                 fpki_max(occludee->window.min.y, cursor.y - radius)},
                                {fpki_min(occludee->window.max.x, cursor.x + radius),
                                 fpki_min(occludee->window.max.y, cursor.y + radius)}};
    if (window.min.x > window.max.x || window.min.y > window.max.y) {
        return true;
    }
    /* A larger window would evict its own samples before its children could use them. */
    const double side = fpki_max(window.max.x - window.min.x, window.max.y - window.min.y);
    if (!(side < CACHED_SIDE - 2) || !is_near_screen(&window)) {
        return false;
    }
    const cull_query query = {occlusion, occludee, cursor, radius + 2 * MARGIN,
                              side * FPKI_STEPS_PER_PIXEL};
    return cull_range(&query, cells_around(&window), FPKI_STEPS_PER_PIXEL);
}
