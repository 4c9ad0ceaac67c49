/* Touching and enclosed. The screen is cut into trapezoids that are each inside or outside the
 * region, and every facet is clipped against the space behind every one. */
#include "select_oracle.h"

#include <stdlib.h>

enum { MAX_LEVELS = MAX_LASSO_POINTS * MAX_LASSO_POINTS, MAX_CELLS = MAX_LEVELS * 8 };

typedef struct cell {
    half_space planes[6];
    size_t count;
    bool inside;
} cell;

typedef struct partition {
    cell cells[MAX_CELLS];
    size_t count;
} partition;

/* The line x = slope * y + offset, and its x in the middle of a band. */
typedef struct side {
    real x, slope, offset;
} side;

static int by_first_real(const void *a, const void *b) {
    return (*(const real *)a > *(const real *)b) - (*(const real *)a < *(const real *)b);
}

static side side_of(const region *area, size_t edge, real y) {
    const fpk_vec2 a = area->points[edge], b = area->points[(edge + 1) % area->count];
    const real slope = ((real)b.x - a.x) / ((real)b.y - a.y);
    return (side){a.x + slope * (y - a.y), slope, a.x - slope * a.y};
}

static bool spans(const region *area, size_t edge, real y) {
    return (area->points[edge].y < y) != (area->points[(edge + 1) % area->count].y < y);
}

/* The y of the corners and of the self-crossings, in order. */
static size_t find_levels(const region *area, real *levels) {
    size_t count = 0;
    for (size_t i = 0; i < area->count; i++) {
        levels[count++] = area->points[i].y;
        for (size_t j = 0; j + 1 < i; j++) {
            const side a = side_of(area, i, 0), b = side_of(area, j, 0);
            const real y = (b.offset - a.offset) / (a.slope - b.slope);
            if (spans(area, i, y) && spans(area, j, y)) {
                levels[count++] = y;
            }
        }
    }
    qsort(levels, count, sizeof *levels, by_first_real);
    return count;
}

static void add_band(const scenario *test, const region *area, real top, real bottom,
                     partition *space) {
    const real middle = (top + bottom) / 2;
    side sides[MAX_LASSO_POINTS];
    size_t count = 0;
    for (size_t i = 0; i < area->count; i++) {
        if (spans(area, i, middle)) {
            sides[count++] = side_of(area, i, middle);
        }
    }
    qsort(sides, count, sizeof *sides, by_first_real);
    for (size_t i = 0; i <= count; i++) {
        cell *added = &space->cells[space->count++];
        *added =
            (cell){{screen_half_space(test, 0, 1, -top), screen_half_space(test, 0, -1, bottom)},
                   4,
                   i % 2 == 1};
        depth_half_spaces(test, added->planes + 2);
        if (i > 0) {
            added->planes[added->count++] =
                screen_half_space(test, 1, -sides[i - 1].slope, -sides[i - 1].offset);
        }
        if (i < count) {
            added->planes[added->count++] =
                screen_half_space(test, -1, sides[i].slope, sides[i].offset);
        }
    }
}

static void partition_space(const scenario *test, const region *area, partition *space) {
    real levels[MAX_LEVELS];
    const size_t count = find_levels(area, levels);
    half_space around[4] = {screen_half_space(test, 0, 1, -levels[0]),
                            screen_half_space(test, 0, -1, levels[count - 1])};
    depth_half_spaces(test, around + 2);
    for (space->count = 0; space->count < 4; space->count++) {
        space->cells[space->count] = (cell){{flipped(around[space->count])}, 1, false};
    }
    for (size_t i = 0; i + 1 < count; i++) {
        if (levels[i + 1] > levels[i] + 1e-9L) {
            add_band(test, area, levels[i], levels[i + 1], space);
        }
    }
}

static tristate object_overlaps(const scenario *test, const faceted_object *shape,
                                const cell *place) {
    for (size_t i = 0; i < place->count; i++) {
        if (plane_eval(place->planes[i], shape->center) <
            -shape->radius - shape->tessellation_error) {
            return NO;
        }
    }
    half_space sections[3];
    const size_t count = section_half_spaces(test, shape->object, sections);
    tristate best = NO;
    for (const facet *whole = shape->facets; whole < shape->facets + shape->count && best != YES;
         whole++) {
        facet part = *whole;
        for (tristate claim = MAYBE; claim <= whole->passes_culling; claim++) {
            const real margin =
                claim == YES ? shape->tessellation_error : -shape->tessellation_error;
            if (clip_facet(&part, place->planes, place->count, margin) &&
                clip_facet(&part, sections, count, margin)) {
                best = claim;
            }
        }
    }
    return best;
}

void oracle_touching_and_enclosed(const scenario *test, const region *area, tristate *touching,
                                  tristate *enclosed) {
    static partition space;
    partition_space(test, area, &space);
    for (size_t i = 0; i < test->world.count; i++) {
        const tracked_object *object = &test->world.objects[i];
        const faceted_object shape = tessellate(test, object);
        tristate meets[2] = {NO, NO}; /* the outside, the inside */
        for (const cell *place = space.cells; place < space.cells + space.count; place++) {
            if (meets[place->inside] != YES && !scenario_filters_out(test, object)) {
                const tristate here = object_overlaps(test, &shape, place);
                meets[place->inside] = here > meets[place->inside] ? here : meets[place->inside];
            }
        }
        const tristate stays_in = (tristate)(YES - meets[0]);
        touching[i] = meets[1];
        enclosed[i] = stays_in < meets[1] ? stays_in : meets[1];
        free(shape.facets);
    }
}
