#include "select/visible_tile.h"

#include "scene/shape_class.h"

/* Classifies all that a square of pixels, or a point that they are around, may reach. */
static fpki_overlap overlap_of_square(const fpki_depth_tile *tile, fpki_tile_pixel corner,
                                      int32_t side) {
    const vec2d first = fpki_tile_pixel_center(tile, corner);
    const fpki_window window = {{first.x - 1, first.y - 1}, {first.x + side, first.y + side}};
    return fpki_region_overlap_window(tile->region, fpki_window_grow(window, tile->reach));
}

/* Unless some pixel radius has spread them further, the tiles fit a rectangle. */
static fpki_overlap overlap_of_tile(const fpki_depth_tile *tile) {
    return tile->region->lasso == NULL &&
                   tile->view->context->scene->largest_draw_style.pixel_radius == 0
               ? FPKI_INSIDE
               : overlap_of_square(tile, (fpki_tile_pixel){0, 0}, FPKI_DEPTH_TILE_SIDE);
}

bool fpki_tile_clear(fpki_depth_tile *tile, uint32_t priority) {
    const fpki_overlap overlap = overlap_of_tile(tile);
    if (overlap == FPKI_OUTSIDE) {
        return false;
    }
    tile->priority = priority;
    const uint8_t classes = tile->view->context->scene->shape_classes[FPKI_MAIN_BVH];
    tile->has_sloped_depths =
        priority > 0 || (classes & (FPKI_CLASS_POINTS | FPKI_CLASS_LINES)) != 0;
    fpki_tile_list_clear(&tile->list);
    const fpki_footprint whole = fpki_whole_tile(tile);
    fpki_tile_pixel cell = fpki_first_cell(&whole);
    do {
        const fpki_tile_pixel corner = fpki_cell_pixel(cell, 0);
        const bool is_used = overlap == FPKI_INSIDE ||
                             overlap_of_square(tile, corner, FPKI_CELL_SIDE) != FPKI_OUTSIDE;
        const float depth = is_used ? INFINITY : -INFINITY;
        for (int32_t row = 0; row < FPKI_CELL_SIDE; row++) {
            f32x8_store(&tile->depths[corner.y + row][corner.x], f32x8_splat(depth));
        }
        tile->cell_limits[cell.y][cell.x] = depth;
        tile->picked[cell.y][cell.x] = is_used ? 0 : UINT64_MAX;
    } while (fpki_next_cell(&whole, &cell));
    return true;
}

void fpki_tile_record_pick(fpki_depth_tile *tile, fpki_tile_pixel pixel, uint32_t slot,
                           double depth) {
    float stored = INFINITY;
    if (slot != FPKI_NONE) {
        const fpki_select_context *context = tile->view->context;
        const uint32_t priority = context->scene->objects[slot].priority;
        if (priority >= tile->priority) {
            stored = priority > tile->priority ? -INFINITY : (float)depth;
        }
        if (fpki_tile_wants(tile, slot) &&
            fpki_region_contains(tile->region, fpki_tile_pixel_center(tile, pixel))) {
            fpki_bitset_set(tile->selected, slot);
        }
    }
    float *bound = &tile->depths[pixel.y][pixel.x];
    FPKI_ASSERT(stored <= *bound || tile->has_sloped_depths);
    *bound = stored < *bound ? stored : *bound;
    tile->picked[pixel.y / FPKI_CELL_SIDE][pixel.x / FPKI_CELL_SIDE] |= fpki_pixel_bit(pixel);
}

void fpki_tile_record_hit(fpki_depth_tile *tile, fpki_tile_pixel pixel, const fpk_ray *ray,
                          const fpk_hit *hit) {
    fpki_tile_record_pick(tile, pixel, hit->found ? fpki_slot_of(hit->object) : FPKI_NONE,
                          tile->has_sloped_depths ? fpki_sloped_depth(tile->view, ray, hit)
                                                  : hit->t * fpki_depth_slope(tile->view, ray));
}

static void pick_cell(fpki_depth_tile *tile, fpki_tile_pixel cell) {
    const fpki_select_context *context = tile->view->context;
    const fpki_footprint whole = fpki_whole_tile(tile);
    uint64_t pixels = fpki_footprint_pixels(&whole, cell) & ~tile->picked[cell.y][cell.x];
    tile->picked[cell.y][cell.x] = UINT64_MAX;
    fpk_ray *rays = tile->cell_rays;
    uint32_t count = 0;
    for (uint64_t rest = pixels; rest != 0; rest &= rest - 1) {
        const fpki_tile_pixel pixel = fpki_cell_pixel(cell, fpki_lowest_bit(rest));
        rays[count++] = fpki_camera_frame_ray(&context->frame, fpki_tile_pixel_center(tile, pixel));
    }
    if (count == 0) {
        return;
    }
    for (uint32_t i = count; i % FPKI_CELL_SIDE != 0; i++) { /* a packet has whole rows */
        rays[i] = rays[count - 1];
    }
    fpk_hit *hits = tile->cell_hits;
    /* A ray is invalid only if its origin overflows, and it then has no hit. */
    fpki_select_pick_packet(context, rays, (count + FPKI_CELL_SIDE - 1) / FPKI_CELL_SIDE, hits);
    for (uint32_t i = 0; i < count; i++, pixels &= pixels - 1) {
        fpki_tile_record_hit(tile, fpki_cell_pixel(cell, fpki_lowest_bit(pixels)), &rays[i],
                             &hits[i]);
    }
}

void fpki_tile_pick_cells(fpki_depth_tile *tile, const fpki_tile_object *surface) {
    const fpki_footprint *footprint = &surface->footprint;
    fpki_tile_pixel cell = fpki_first_cell(footprint);
    do {
        if (fpki_surface_pixels(tile, surface, cell) != 0) {
            pick_cell(tile, cell);
        }
    } while (fpki_next_cell(footprint, &cell));
}
