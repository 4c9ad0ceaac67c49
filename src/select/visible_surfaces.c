
#include "select/visible_surfaces.h"

#include "core/jobs.h"
#include "raycast/coherence.h"
#include "raycast/pick_batch.h"

enum { TILE_PIXELS = FPKI_TILE_SIDE * FPKI_TILE_SIDE, TILES_PER_JOB = 4 };

typedef struct tiling {
    const fpki_select_context *context;
    const fpki_region *region;
    fpki_object_bitsets *bitsets;
    fpki_spin_lock lock; /* guards the bitsets */
    fpk_query query;     /* the caller's, but with no jobs, since each batch runs inside one */
    fpki_window centers; /* starts at the region's first pixel centre */
    uint32_t columns;
} tiling;

/* Passes ray number 0 to the caller's callback, to which a pixel's index in its tile would mean
 * nothing. */
static bool accept_as_ray_0(void *data, const fpk_hit *hit, size_t ray) {
    (void)ray;
    const fpk_query *query = ((const tiling *)data)->context->query;
    return query->accept(query->context, hit, 0);
}

static uint32_t make_rays(const tiling *work, uint32_t tile, fpk_ray rays[TILE_PIXELS]) {
    const uint32_t left = tile % work->columns * FPKI_TILE_SIDE;
    const uint32_t top = tile / work->columns * FPKI_TILE_SIDE;
    const vec2d first = {work->centers.min.x + left, work->centers.min.y + top};
    const fpki_window window = {first,
                                {first.x + FPKI_TILE_SIDE - 1, first.y + FPKI_TILE_SIDE - 1}};
    const fpki_lasso *lasso = work->region->lasso;
    const fpki_overlap overlap =
        lasso != NULL ? fpki_lasso_overlap_window(lasso, &window) : FPKI_INSIDE;
    uint32_t count = 0;
    for (uint32_t i = 0; i < TILE_PIXELS && overlap != FPKI_OUTSIDE; i++) {
        const uint32_t row = i / FPKI_TILE_SIDE;
        const vec2d pixel = {first.x + i % FPKI_TILE_SIDE, first.y + row};
        if (fpki_window_contains(&work->centers, pixel) &&
            (overlap == FPKI_INSIDE || fpki_lasso_contains(lasso, pixel))) {
            rays[count++] = fpki_camera_frame_ray(&work->context->frame, pixel);
        }
    }
    return count;
}

static void pick_tiles(void *data, uint32_t begin, uint32_t end) {
    tiling *work = data;
    for (uint32_t tile = begin; tile < end; tile++) {
        fpk_ray rays[TILE_PIXELS];
        fpk_hit hits[TILE_PIXELS];
        const uint32_t count = make_rays(work, tile, rays);
        if (count == 0) {
            continue;
        }
        /* A ray is invalid only if its origin overflows, and it then has no hit. */
        (void)fpki_pick_batch(&(fpki_ray_request){NULL, work->context->scene, &work->query, rays},
                              count, hits);
        fpki_spin_lock_acquire(&work->lock);
        for (size_t i = 0; i < count; i++) {
            if (hits[i].found) {
                fpki_bitset_set(work->bitsets->selected, fpki_slot_of(hits[i].object));
            }
        }
        fpki_spin_lock_release(&work->lock);
    }
}

static uint32_t tile_count(double first_center, double last_center) {
    return first_center <= last_center ? (uint32_t)(last_center - first_center) / FPKI_TILE_SIDE + 1
                                       : 0;
}

void fpki_select_visible_surfaces(const fpki_region_query *query) {
    const fpki_window window = query->region->window;
    const fpk_query *filter = query->context->query;
    tiling work = {.context = query->context,
                   .region = query->region,
                   .bitsets = query->bitsets,
                   .query = *filter};
    work.query.jobs = (fpk_jobs){NULL, NULL, 0};
    work.query.accept = filter->accept != NULL ? accept_as_ray_0 : NULL;
    work.query.context = &work;
    work.centers =
        (fpki_window){{ceil(window.min.x - 0.5) + 0.5, ceil(window.min.y - 0.5) + 0.5}, window.max};
    work.columns = tile_count(work.centers.min.x, work.centers.max.x);
    const uint32_t rows = tile_count(work.centers.min.y, work.centers.max.y);
    fpki_for_ranges(&filter->jobs, work.columns * rows, TILES_PER_JOB, pick_tiles, &work);
}
