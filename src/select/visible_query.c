#include "select/visible_query.h"

#include "core/jobs.h"
#include "core/memory.h"
#include "select/visible_scan.h"

typedef struct tiling {
    fpki_pixel_view view;
    fpki_clip_planes frusta[FPKI_BVH_KINDS];
    /* The tiles cover the region, and all that the largest pixel radius reaches it from. */
    vec2d first;      /* the pixel centre at or before that window's corner */
    uint32_t gaps[2]; /* between the centres that surround it, on each axis */
    uint32_t columns, count;
    fpki_atomic next;
    fpki_depth_tile *tiles; /* one for each worker */
} tiling;

static uint32_t tiles_across(uint32_t gaps) {
    return (gaps + FPKI_DEPTH_TILE_STEP - 1) / FPKI_DEPTH_TILE_STEP;
}

static void tiling_make(const fpki_region_query *query, tiling *work) {
    const fpki_window *window = &query->region->window;
    const fpki_window reach = fpki_select_window_in_reach(
        query->context, window, query->context->scene->largest_draw_style.pixel_radius);
    fpki_pixel_view_make(query->context, &work->view);
    for (fpki_bvh_kind kind = FPKI_MAIN_BVH; kind < FPKI_BVH_KINDS; kind++) {
        fpki_select_clip_planes(query->context, kind, window, &work->frusta[kind]);
    }
    work->first = (vec2d){floor(reach.min.x - 0.5) + 0.5, floor(reach.min.y - 0.5) + 0.5};
    work->gaps[0] = (uint32_t)(reach.max.x - work->first.x) + 1;
    work->gaps[1] = (uint32_t)(reach.max.y - work->first.y) + 1;
    (void)fpki_atomic_exchange(&work->next, 0);
    work->columns = tiles_across(work->gaps[0]);
    work->count = work->columns * tiles_across(work->gaps[1]);
}

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Scans one tile's pixels, in tiles of `step` gaps. Returns false if those are too large. */
static bool scan_in_steps(const tiling *work, uint32_t index, uint32_t step,
                          fpki_depth_tile *tile) {
    static const fpki_visible_kernels *const kernels[] = {FPKI_EACH_ISA(&fpki_visible_kernels)};
    const uint32_t left = index % work->columns * FPKI_DEPTH_TILE_STEP;
    const uint32_t top = index / work->columns * FPKI_DEPTH_TILE_STEP;
    const uint32_t right = smaller(left + FPKI_DEPTH_TILE_STEP, work->gaps[0]);
    const uint32_t bottom = smaller(top + FPKI_DEPTH_TILE_STEP, work->gaps[1]);
    for (uint32_t y = top; y < bottom; y += step) {
        for (uint32_t x = left; x < right; x += step) {
            tile->first = (vec2d){work->first.x + x, work->first.y + y};
            tile->size[0] = (int32_t)smaller(right - x, step) + 1;
            tile->size[1] = (int32_t)smaller(bottom - y, step) + 1;
            if (!kernels[fpki_isa_index()]->scan_tile(tile, work->frusta)) {
                return false;
            }
        }
    }
    return true;
}

static void scan_tiles(void *data, uint32_t worker) {
    tiling *work = data;
    for (uint32_t i = fpki_atomic_add(&work->next, 1); i < work->count;
         i = fpki_atomic_add(&work->next, 1)) {
        uint32_t step = FPKI_DEPTH_TILE_STEP;
        while (!scan_in_steps(work, i, step, &work->tiles[worker])) {
            step = (step + 1) / 2;
        }
    }
}

/* Each worker has a bitset of its own, so that it can read what it has selected with no lock. */
static void run_workers(const fpki_region_query *query, tiling *work, uint32_t workers,
                        uint64_t *bits) {
    const size_t words = query->bitsets->word_count;
    memset(bits, 0, workers * words * sizeof *bits);
    for (uint32_t i = 0; i < workers; i++) {
        work->tiles[i].view = &work->view;
        work->tiles[i].region = query->region;
        work->tiles[i].selected = bits + i * words;
    }
    fpki_for_each(&query->context->query->jobs, workers, scan_tiles, work);
    for (uint32_t i = 0; i < workers; i++) {
        for (size_t word = 0; word < words; word++) {
            query->bitsets->selected[word] |= work->tiles[i].selected[word];
        }
    }
}

/* Returns false if memory ran out. */
static bool scan_on_workers(const fpki_region_query *query, tiling *work) {
    const fpk_allocator *allocator = &query->context->scene->allocator;
    const uint32_t workers = fpki_worker_count(&query->context->query->jobs, work->count);
    const size_t bytes = sizeof *work->tiles + query->bitsets->word_count * sizeof(uint64_t);
    work->tiles = fpki_allocate(allocator, workers, bytes);
    if (work->tiles == NULL) {
        return false;
    }
    run_workers(query, work, workers, (uint64_t *)(void *)(work->tiles + workers));
    fpki_release(allocator, work->tiles, workers, bytes);
    return true;
}

/* The tiling's planes would take a third of a fiber's stack. */
bool fpki_select_visible(const fpki_region_query *query) {
    const fpk_allocator *allocator = &query->context->scene->allocator;
    tiling *work = fpki_allocate(allocator, 1, sizeof *work);
    if (work == NULL) {
        return false;
    }
    tiling_make(query, work);
    const bool succeeded = scan_on_workers(query, work);
    fpki_release(allocator, work, 1, sizeof *work);
    return succeeded;
}
