#include "select/visible_pick.h"

#include "raycast/object_search.h"
#include "raycast/pick.h"
#include "raycast/single_ray.h"

/* A pixel's search, which ends just past the pixel's depth. */
typedef struct pixel_search {
    fpk_ray ray;
    fpki_ray_request request;
    fpki_ray_search search;
    double slope; /* see fpki_depth_slope */
} pixel_search;

FPKI_INLINE void pixel_search_init(const fpki_depth_tile *tile, pixel_search *state) {
    const fpki_select_context *context = tile->view->context;
    state->request = (fpki_ray_request){NULL, context->scene, context->query, &state->ray};
}

/* Returns false if the ray can hit nothing. */
FPKI_INLINE bool start_search(const fpki_depth_tile *tile, fpki_tile_pixel pixel,
                              pixel_search *state) {
    state->ray =
        fpki_camera_frame_ray(&tile->view->context->frame, fpki_tile_pixel_center(tile, pixel));
    state->slope = fpki_depth_slope(tile->view, &state->ray);
    fpki_search_start(&state->search, &state->request, &state->ray);
    fpki_t_range *range = &state->search.range;
    const double depth = tile->depths[pixel.y][pixel.x] + (double)FLT_MIN;
    range->max = (float)fpki_min(depth / state->slope * (1 + 0x1p-20), range->max);
    return fpki_ray_is_valid(&state->ray) && range->min <= range->max;
}

FPKI_INLINE float depth_reached(const pixel_search *state) {
    return (float)(state->search.range.max * state->slope);
}

/* Returns the depth that the tile keeps for a search's hit. */
FPKI_INLINE float depth_of_hit(const fpki_depth_tile *tile, const pixel_search *state) {
    if (!tile->has_sloped_depths) {
        return depth_reached(state);
    }
    fpk_hit hit;
    fpki_search_finish(&state->search, &hit);
    return (float)fpki_sloped_depth(tile->view, &state->ray, &hit);
}

/* Returns whether the surface has the closest hit so far. */
FPKI_INLINE bool trace_surface(pixel_search *state, const fpki_tile_object *surface,
                               const fpki_ray_instance *instance) {
    return FPKI_UNLIKELY(surface->is_cut) ? fpki_search_cut_instance(&state->search, instance)
                                          : fpki_trace_instance(&state->search, instance);
}

bool fpki_draw_by_rays(fpki_depth_tile *tile, const fpki_tile_object *surface) {
    pixel_search state;
    pixel_search_init(tile, &state);
    fpki_ray_instance instance;
    if (!fpki_ray_instance_of_object(&instance, &state.request, surface->slot)) {
        return false;
    }
    bool is_hit = false;
    fpki_tile_pixel cell = fpki_first_cell(&surface->footprint);
    do {
        for (uint64_t pixels = fpki_surface_pixels(tile, surface, cell); pixels != 0;
             pixels &= pixels - 1) {
            const fpki_tile_pixel pixel = fpki_cell_pixel(cell, fpki_lowest_bit(pixels));
            if (start_search(tile, pixel, &state) && trace_surface(&state, surface, &instance)) {
                float *depth = &tile->depths[pixel.y][pixel.x];
                *depth = (float)fpki_min(depth_of_hit(tile, &state), *depth);
                is_hit = true;
            }
        }
    } while (fpki_next_cell(&surface->footprint, &cell));
    return is_hit;
}

/* A surface that is not listed lies behind the pixel's depth, or has had all its pixels picked. So
 * this search has the answer of one through the whole scene. */
static void search_listed(const fpki_tile_list *list, fpki_tile_pixel pixel, pixel_search *state) {
    for (uint32_t word = 0; 64 * word < list->count; word++) {
        for (uint64_t bits = fpki_tile_list_near(list, word, pixel); bits != 0; bits &= bits - 1) {
            const fpki_tile_object *surface = &list->objects[64 * word + fpki_lowest_bit(bits)];
            fpki_ray_instance instance;
            /* The first two tests share a branch, since each is unpredictable. */
            if (((uint32_t)fpki_footprint_contains(&surface->footprint, pixel) &
                 (surface->footprint.depth <= depth_reached(state))) &&
                fpki_band_contains(&surface->band, pixel) &&
                fpki_ray_instance_of_object(&instance, &state->request, surface->slot)) {
                (void)trace_surface(state, surface, &instance);
            }
        }
    }
}

static bool may_have_overlay(const fpki_tile_list *list, fpki_tile_pixel pixel) {
    for (uint32_t i = 0; i < list->overlay_count; i++) {
        if (fpki_footprint_contains(&list->objects[i].footprint, pixel) &&
            fpki_band_contains(&list->objects[i].band, pixel)) {
            return true;
        }
    }
    return false;
}

void fpki_pick_pixel(fpki_depth_tile *tile, fpki_tile_pixel pixel) {
    pixel_search state;
    pixel_search_init(tile, &state);
    const bool can_hit = start_search(tile, pixel, &state);
    if (tile->priority > 0 || may_have_overlay(&tile->list, pixel)) {
        fpk_hit hit;
        fpki_pick_closest(state.request.scene, &state.ray, state.request.query, &hit);
        fpki_tile_record_hit(tile, pixel, &state.ray, &hit);
        return;
    }
    if (can_hit) {
        search_listed(&tile->list, pixel, &state);
    }
    fpki_tile_record_pick(tile, pixel, state.search.found ? state.search.slot : FPKI_NONE,
                          depth_of_hit(tile, &state));
}
