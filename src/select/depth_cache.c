#include "select/depth_cache.h"

enum {
    /* An ordinary search wastes less than this, and would gain nothing from samples. */
    WORK_BEFORE_SAMPLING = 48 * FPKI_WORK_PER_RAY,
    /* A pixel centre is charged less than its ray, since there are only so many in reach, and each
     * is likely to spare many points. */
    WORK_PER_PIXEL = 1,
    MIN_BLOCK_PIXELS = 4,
    MAX_BLOCK_PIXELS = 32,
    /* This many pixel centres need no credit: all those in reach, unless the blocks are large. A
     * search whose leaves are culled wastes no work, and would never pay for the blocks above. */
    FREE_PIXELS = FPKI_CACHED_SIDE * FPKI_CACHED_SIDE,
    FREE_PIXELS_IN_BLOCKS =
        FPKI_CACHED_BLOCK_SIDE * FPKI_CACHED_BLOCK_SIDE * MIN_BLOCK_PIXELS * MIN_BLOCK_PIXELS
};
_Static_assert(FPKI_CACHED_SIDE *FPKI_CACHED_SIDE <= FPKI_DEPTH_CACHE_SIZE, "the square must fit");

static int32_t block_side_for(double width) {
    if (width < FPKI_CACHED_SIDE - 2) {
        return 0;
    }
    int32_t pixels = MIN_BLOCK_PIXELS;
    while (pixels < MAX_BLOCK_PIXELS && pixels * (FPKI_CACHED_BLOCK_SIDE - 1) < width) {
        pixels *= 2;
    }
    return pixels * FPKI_STEPS_PER_PIXEL;
}

void fpki_depth_cache_init(fpki_depth_cache *cache, const fpki_select_context *context,
                           double width) {
    cache->context = context;
    cache->credit = -WORK_BEFORE_SAMPLING;
    cache->has_started = false;
    cache->block_side = block_side_for(width);
}

void fpki_depth_cache_set_width(fpki_depth_cache *cache, double width) {
    cache->block_side = block_side_for(width);
}

void fpki_depth_cache_add_wasted_work(fpki_depth_cache *cache, uint32_t work) {
    cache->credit += work;
    if (cache->credit > 0 && !cache->has_started) {
        memset(cache->samples, 0, sizeof cache->samples);
        memset(cache->cells, 0, sizeof cache->cells);
        memset(cache->blocks, 0, sizeof cache->blocks);
        cache->free_pixel_count = 0;
        cache->has_started = true;
    }
}

static bool has_free_pixels(const fpki_depth_cache *cache) {
    return cache->free_pixel_count < (cache->block_side > 0 ? FREE_PIXELS_IN_BLOCKS : FREE_PIXELS);
}

static bool can_pay(const fpki_depth_cache *cache, int32_t side) {
    return cache->credit > 0 || (has_free_pixels(cache) && side >= FPKI_STEPS_PER_PIXEL);
}

static const fpki_depth_sample *get_sample(fpki_depth_cache *cache, fpki_grid_square corner) {
    fpki_cached_sample *entry = &cache->samples[fpki_depth_cache_index(corner)];
    if (!fpki_is_key_of_square(entry->key, corner)) {
        *entry = (fpki_cached_sample){
            fpki_key_of_square(corner),
            fpki_depth_sample_cast(cache->context, corner.x, corner.y, INFINITY)};
        if (corner.side < FPKI_STEPS_PER_PIXEL) {
            cache->credit -= FPKI_WORK_PER_RAY;
        } else if (has_free_pixels(cache)) {
            cache->free_pixel_count++;
        } else {
            cache->credit -= WORK_PER_PIXEL;
        }
    }
    return &entry->sample;
}

/* Sums up the samples in a square and on its sides, of the grid with that spacing. */
static fpki_depth_cell sample_square(fpki_depth_cache *cache, fpki_grid_square square,
                                     int32_t spacing) {
    const fpki_depth_sample first =
        *get_sample(cache, (fpki_grid_square){square.x, square.y, spacing});
    fpki_depth_cell cell = fpki_depth_cell_make(&first, spacing);
    for (int32_t y = 0; y <= square.side; y += spacing) {
        for (int32_t x = y == 0 ? spacing : 0; x <= square.side; x += spacing) {
            const fpki_grid_square corner = {square.x + x, square.y + y, spacing};
            fpki_depth_cell_add(&cell, &first, get_sample(cache, corner), spacing);
        }
    }
    return cell;
}

const fpki_depth_cell *fpki_depth_cache_sample(fpki_depth_cache *cache, fpki_grid_square square) {
    if (!can_pay(cache, square.side)) {
        return NULL;
    }
    fpki_cached_cell *entry = &cache->cells[fpki_depth_cache_index(square)];
    *entry =
        (fpki_cached_cell){fpki_key_of_square(square), sample_square(cache, square, square.side)};
    return &entry->cell;
}

static size_t wrap_block(int32_t steps, int32_t side) {
    const int32_t remainder = steps / side % FPKI_CACHED_BLOCK_SIDE;
    return (size_t)(remainder < 0 ? remainder + FPKI_CACHED_BLOCK_SIDE : remainder);
}

const fpki_depth_cell *fpki_depth_cache_block(fpki_depth_cache *cache, fpki_grid_square block,
                                              bool may_sample) {
    fpki_cached_cell *entry =
        &cache->blocks[wrap_block(block.y, block.side) * FPKI_CACHED_BLOCK_SIDE +
                       wrap_block(block.x, block.side)];
    if (!fpki_is_key_of_square(entry->key, block)) {
        if (!may_sample || !can_pay(cache, block.side)) {
            return NULL;
        }
        *entry = (fpki_cached_cell){fpki_key_of_square(block),
                                    sample_square(cache, block, FPKI_STEPS_PER_PIXEL)};
        entry->cell.flat_slot = FPKI_NONE;
    }
    return &entry->cell;
}
