/* The surfaces that show in a region: a pick at each pixel centre, a square tile at a time. */
#include "select/visible_surfaces.h"

#include "core/jobs.h"

enum { TILE_SIDE = 8, TILE_PIXELS = TILE_SIDE * TILE_SIDE, TILES_A_JOB = 4 };

typedef struct tiling {
    const fpki_region *region;
    fpki_object_bitsets *bitsets;
    fpki_atomic lock; /* of the marks */
    fpk_query query;  /* for a batch inside a job */
    fpki_window centers;
    uint32_t columns;
} tiling;

/* A pixel's place in its tile means nothing to the caller. */
static bool accept_as_ray_0(void *context, const fpk_hit *hit, size_t ray) {
    (void)ray;
    const fpk_query *query = ((const tiling *)context)->bitsets->view->query;
    return query->accept(query->context, hit, 0);
}

static size_t make_rays(const tiling *work, uint32_t tile, fpk_ray rays[TILE_PIXELS]) {
    const uint32_t left = tile % work->columns * TILE_SIDE;
    const uint32_t top = tile / work->columns * TILE_SIDE;
    const vec2d first = {work->centers.min.x + left, work->centers.min.y + top};
    const fpki_window window = {first, {first.x + TILE_SIDE - 1, first.y + TILE_SIDE - 1}};
    const fpki_lasso *lasso = work->region->lasso;
    const fpki_overlap overlap =
        lasso != NULL ? fpki_lasso_overlap_window(lasso, &window) : FPKI_INSIDE;
    size_t count = 0;
    for (uint32_t i = 0; i < TILE_PIXELS && overlap != FPKI_OUTSIDE; i++) {
        const uint32_t row = i / TILE_SIDE;
        const vec2d pixel = {first.x + i % TILE_SIDE, first.y + row};
        if (fpki_window_contains(&work->centers, pixel) &&
            (overlap == FPKI_INSIDE || fpki_lasso_contains(lasso, pixel))) {
            rays[count++] = fpki_camera_frame_ray(&work->bitsets->view->frame, pixel);
        }
    }
    return count;
}

static void pick_tiles(void *data, uint32_t begin, uint32_t end) {
    tiling *work = data;
    for (uint32_t tile = begin; tile < end; tile++) {
        fpk_ray rays[TILE_PIXELS];
        fpk_hit hits[TILE_PIXELS];
        const size_t count = make_rays(work, tile, rays);
        /* It can fail only for a ray whose origin overflows, which then has no hit. */
        (void)fpk_scene_pick_batch(work->bitsets->view->scene, rays, count, &work->query, hits);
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
    return first_center <= last_center ? (uint32_t)(last_center - first_center) / TILE_SIDE + 1 : 0;
}

void fpki_select_visible_surfaces(fpki_object_bitsets *bitsets, const fpki_region *region) {
    const fpki_window window = region->window;
    const fpk_query *query = bitsets->view->query;
    tiling work = {.region = region, .bitsets = bitsets, .query = *query};
    work.query.jobs = (fpk_jobs){NULL, NULL, 0};
    work.query.accept = query->accept != NULL ? accept_as_ray_0 : NULL;
    work.query.context = &work;
    work.centers =
        (fpki_window){{ceil(window.min.x - 0.5) + 0.5, ceil(window.min.y - 0.5) + 0.5}, window.max};
    work.columns = tile_count(work.centers.min.x, work.centers.max.x);
    const uint32_t rows = tile_count(work.centers.min.y, work.centers.max.y);
    fpki_for_ranges(&query->jobs, work.columns * rows, TILES_A_JOB, pick_tiles, &work);
}
