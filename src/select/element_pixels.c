#include "select/element_pixels.h"

#include "core/jobs.h"
#include "core/memory.h"
#include "raycast/coherence.h"

/* A cell is the pixels of one packet. Workers pick a round of cells, and then one thread adds their
 * triangles to the set. */
enum { CELL_PIXELS = FPKI_TILE_SIDE * FPKI_TILE_SIDE, CELLS_PER_ROUND = 1024, CELLS_PER_TASK = 16 };

typedef struct cell_triangles {
    uint32_t count;
    uint32_t ids[CELL_PIXELS];
} cell_triangles;

typedef struct pixel_round {
    const fpki_element_query *query;
    vec2d first_center;
    uint32_t columns, cell_count; /* of the whole window */
    uint32_t first_cell;
    cell_triangles *cells;
} pixel_round;

static uint32_t cells_across(double first, double last) {
    return first <= last ? (uint32_t)(last - first) / FPKI_TILE_SIDE + 1 : 0;
}

static pixel_round first_round(const fpki_element_query *query) {
    const fpki_window centers = fpki_window_pixel_centers(query->drawn);
    const uint32_t columns = cells_across(centers.min.x, centers.max.x);
    return (pixel_round){.query = query,
                         .first_center = centers.min,
                         .columns = columns,
                         .cell_count = columns * cells_across(centers.min.y, centers.max.y)};
}

uint64_t fpki_picked_pixel_count(const fpki_element_query *query) {
    return (uint64_t)first_round(query).cell_count * CELL_PIXELS;
}

static vec2d pixel_center(vec2d first, uint32_t pixel) {
    const uint32_t row = pixel / FPKI_TILE_SIDE;
    return (vec2d){first.x + pixel % FPKI_TILE_SIDE, first.y + row};
}

static void pick_cell(const fpki_element_query *query, vec2d first, cell_triangles *cell) {
    const fpki_select_context *context = query->context;
    const fpki_window window = {first, pixel_center(first, CELL_PIXELS - 1)};
    const fpki_overlap overlap = fpki_region_overlap_window(query->region, window);
    cell->count = 0;
    if (overlap == FPKI_OUTSIDE) {
        return;
    }
    fpk_ray rays[CELL_PIXELS];
    for (uint32_t i = 0; i < CELL_PIXELS; i++) {
        rays[i] = fpki_camera_frame_ray(&context->frame, pixel_center(first, i));
    }
    fpk_hit hits[CELL_PIXELS];
    fpki_select_pick_packet(context, rays, FPKI_TILE_SIDE, hits);
    const fpk_object object = fpki_handle_of(context->scene, query->instance.slot);
    for (uint32_t i = 0; i < CELL_PIXELS; i++) {
        const vec2d center = pixel_center(first, i);
        if (hits[i].object == object && !hits[i].on_cap &&
            (cell->count == 0 || cell->ids[cell->count - 1] != hits[i].primitive) &&
            (overlap == FPKI_INSIDE || fpki_region_contains(query->region, center))) {
            cell->ids[cell->count++] = hits[i].primitive;
        }
    }
}

static void pick_cells(void *data, uint32_t begin, uint32_t end) {
    const pixel_round *round = data;
    for (uint32_t i = begin; i < end; i++) {
        const uint32_t row = (round->first_cell + i) / round->columns;
        const uint32_t column = (round->first_cell + i) % round->columns;
        const vec2d first = {round->first_center.x + FPKI_TILE_SIDE * column,
                             round->first_center.y + FPKI_TILE_SIDE * row};
        pick_cell(round->query, first, &round->cells[i]);
    }
}

bool fpki_add_picked_triangles(const fpki_element_query *query, fpki_element_set *set) {
    pixel_round round = first_round(query);
    const uint32_t room = round.cell_count < CELLS_PER_ROUND ? round.cell_count : CELLS_PER_ROUND;
    round.cells = fpki_allocate(set->allocator, room, sizeof *round.cells);
    if (round.cells == NULL) {
        return false;
    }
    for (; round.first_cell < round.cell_count; round.first_cell += room) {
        const uint32_t left = round.cell_count - round.first_cell;
        const uint32_t count = left < room ? left : room;
        fpki_for_ranges(&query->context->query->jobs, count, CELLS_PER_TASK, pick_cells, &round);
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t k = 0; k < round.cells[i].count; k++) {
                fpki_element_set_add(set, round.cells[i].ids[k]);
            }
        }
    }
    fpki_release(set->allocator, round.cells, room, sizeof *round.cells);
    return true;
}
