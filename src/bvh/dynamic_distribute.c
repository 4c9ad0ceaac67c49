#include "bvh/dynamic_distribute.h"

#include "bvh/dynamic_memory.h"
#include "bvh/dynamic_plan.h"
#include "core/jobs.h"
#include "core/memory.h"

enum {
    /* A shorter list is split directly. */
    MIN_SAMPLED_COUNT = 4096,
    PROXIES_PER_SAMPLE = 16,
    /* Fewer samples than this give a poor split, so a cell's last split uses all its proxies. It is
       just under the samples of two full cells. */
    SAMPLES_PER_CELL = 2 * FPKI_CLUSTER_SIZE / PROXIES_PER_SAMPLE * 15 / 16,
    CELLS_PER_TASK = 16,
    /* A size is rare if at most one sample in this many reaches it. */
    RARE_SIZE_DIVISOR = 256,
    FLOAT_EXPONENTS = 256,
    /* This many proxies descend the cells together, so that their loads overlap. */
    DESCENT_WIDTH = 8,
    SCATTER_RUN = 64,
    PROXIES_PER_TASK = 4096
};

static uint32_t size_exponent(const fpki_prim_ref *proxy) {
    uint32_t bits = 0;
    memcpy(&bits, &proxy->size, sizeof bits);
    return bits >> 23 & (FLOAT_EXPONENTS - 1);
}

/* Returns an exponent above which sizes are rare, and over twice the common ones. */
static uint32_t rare_exponent(const fpki_prim_ref *samples, uint32_t count) {
    uint32_t counts[FLOAT_EXPONENTS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        counts[size_exponent(&samples[i])]++;
    }
    uint32_t exponent = FLOAT_EXPONENTS - 1;
    for (uint32_t larger = counts[exponent]; larger <= count / RARE_SIZE_DIVISOR;) {
        larger += counts[--exponent];
    }
    return exponent + 1;
}

/* Takes one proxy of each run, at a varying place so that no period of the input shows. A few large
 * proxies would inflate the clusters that they fell in, so all of those are added. */
static uint32_t take_samples(const fpki_dynamic_bvh *bvh, fpki_prim_ref *samples,
                             uint32_t capacity) {
    uint32_t count = bvh->pending_count / PROXIES_PER_SAMPLE;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = (i * 0x9E3779B9U >> 24) * PROXIES_PER_SAMPLE >> 8;
        samples[i] = bvh->pending[i * PROXIES_PER_SAMPLE + place];
    }
    const uint32_t rare = rare_exponent(samples, count);
    for (uint32_t i = 0; i < bvh->pending_count && count < capacity; i++) {
        if (size_exponent(&bvh->pending[i]) > rare) {
            samples[count++] = bvh->pending[i];
        }
    }
    return count;
}

static bool make_cells(fpki_dynamic_bvh *bvh) {
    const uint32_t capacity =
        bvh->pending_count / PROXIES_PER_SAMPLE + bvh->pending_count / RARE_SIZE_DIVISOR;
    fpki_prim_ref *samples = fpki_allocate(&bvh->allocator, capacity, sizeof *samples);
    const fpki_cell_division division = {.max_count = SAMPLES_PER_CELL};
    const bool made =
        samples != NULL &&
        fpki_cell_divide(bvh, 0, samples, take_samples(bvh, samples, capacity), &division);
    fpki_release(&bvh->allocator, samples, capacity, sizeof *samples);
    return made;
}

/* One step down the cells, in a form that needs no branch, and small enough that the steps of a
 * huge scene stay in the cache. A leaf cell, and one that is split by a hash, leads to itself. */
typedef struct cell_step {
    float threshold; /* NaN, which no key reaches, in a step that leads to itself */
    uint8_t axis;
    uint8_t levels_left; /* to the nearest cell that leads to itself */
    bool is_split_by_hash;
    const struct cell_step *left; /* the right one follows it */
} cell_step;

/* A cell's range of the sorted list, and its split if it has too many proxies. */
typedef struct cell_range {
    uint32_t first, count, left_count;
    fpki_sah_split split;
} cell_range;

/* A counting sort by cell. Each task takes an equal part of the pending list. */
typedef struct cell_sort {
    const fpki_dynamic_bvh *bvh;
    uint32_t task_count, cell_count;
    uint32_t max_count; /* of proxies in a leaf cell */
    cell_step *steps;
    cell_range *ranges;
    uint32_t *cells;   /* by index in the pending list */
    uint32_t *offsets; /* by task and then cell: first counts, and then places in `sorted` */
    fpki_prim_ref *sorted;
} cell_sort;

static uint32_t part_begin(const cell_sort *sort, uint32_t task) {
    return (uint32_t)((uint64_t)sort->bvh->pending_count * task / sort->task_count);
}

/* Children follow their parents in the array of cells. */
static void make_steps(const cell_sort *sort) {
    for (uint32_t i = sort->cell_count; i-- > 0;) {
        const fpki_cell *cell = &sort->bvh->cells[i];
        cell_step *step = &sort->steps[i];
        *step = (cell_step){
            .threshold = NAN, .is_split_by_hash = cell->left != FPKI_NONE, .left = step};
        if (cell->left != FPKI_NONE && cell->split.axis != FPKI_AXIS_NONE) {
            const cell_step *left = &sort->steps[cell->left];
            const uint32_t below = left[0].levels_left < left[1].levels_left ? left[0].levels_left
                                                                             : left[1].levels_left;
            *step = (cell_step){cell->split.threshold, (uint8_t)cell->split.axis,
                                (uint8_t)(below + 1), false, left};
        }
    }
}

/* Takes each of up to DESCENT_WIDTH proxies as far down as the planes lead. */
FPKI_INLINE void descend(const cell_step *steps, const fpki_prim_ref *proxies, uint32_t count,
                         uint32_t cells[DESCENT_WIDTH]) {
    float keys[DESCENT_WIDTH][4];
    const cell_step *at[DESCENT_WIDTH];
    for (uint32_t i = 0; i < DESCENT_WIDTH; i++) {
        f32x4_store(keys[i], fpki_prim_ref_keys(&proxies[i < count ? i : 0]));
        at[i] = steps;
    }
    for (uint32_t levels = steps->levels_left; levels > 0;) {
        for (size_t i = 0; i < DESCENT_WIDTH; i++) {
            at[i] = at[i]->left + (keys[i][at[i]->axis] >= at[i]->threshold);
        }
        if (--levels == 0) {
            for (size_t i = 0; i < DESCENT_WIDTH; i++) {
                levels = at[i]->levels_left > levels ? at[i]->levels_left : levels;
            }
        }
    }
    for (size_t i = 0; i < DESCENT_WIDTH; i++) {
        cells[i] = (uint32_t)(at[i] - steps);
    }
}

FPKI_INLINE void place_proxies(const cell_sort *sort, uint32_t first, uint32_t count,
                               uint32_t *counts) {
    const fpki_dynamic_bvh *bvh = sort->bvh;
    uint32_t cells[DESCENT_WIDTH];
    descend(sort->steps, &bvh->pending[first], count, cells);
    for (uint32_t i = 0; i < count; i++) {
        if (FPKI_UNLIKELY(sort->steps[cells[i]].is_split_by_hash)) {
            cells[i] = fpki_cell_of(bvh, &bvh->pending[first + i]);
        }
    }
    uint32_t *stored = sort->cells + first;
    for (uint32_t i = 0; i < count; i++) {
        stored[i] = cells[i];
        counts[cells[i]]++;
    }
}

static void count_part(void *data, uint32_t task) {
    const cell_sort *sort = data;
    uint32_t *counts = sort->offsets + (size_t)task * sort->cell_count;
    memset(counts, 0, sort->cell_count * sizeof *counts);
    const uint32_t end = part_begin(sort, task + 1);
    uint32_t first = part_begin(sort, task);
    for (; end - first >= DESCENT_WIDTH; first += DESCENT_WIDTH) {
        place_proxies(sort, first, DESCENT_WIDTH, counts);
    }
    if (first < end) {
        place_proxies(sort, first, end - first, counts);
    }
}

static void counts_to_offsets(const cell_sort *sort) {
    uint32_t offset = 0;
    for (size_t cell = 0; cell < sort->cell_count; cell++) {
        const uint32_t first = offset;
        for (size_t task = 0; task < sort->task_count; task++) {
            uint32_t *entry = &sort->offsets[task * sort->cell_count + cell];
            const uint32_t count = *entry;
            *entry = offset;
            offset += count;
        }
        sort->ranges[cell] = (cell_range){first, offset - first, 0, {FPKI_AXIS_NONE, 0}};
    }
}

/* The places of a run of proxies are found first, so that the copies' cache misses overlap. */
static void scatter_part(void *data, uint32_t task) {
    const cell_sort *sort = data;
    const fpki_prim_ref *pending = sort->bvh->pending;
    fpki_prim_ref *sorted = sort->sorted;
    uint32_t *next_places = sort->offsets + (size_t)task * sort->cell_count;
    const uint32_t *cells = sort->cells;
    const size_t end = part_begin(sort, task + 1);
    for (size_t first = part_begin(sort, task); first < end; first += SCATTER_RUN) {
        const size_t count = end - first < SCATTER_RUN ? end - first : SCATTER_RUN;
        uint32_t targets[SCATTER_RUN];
        for (size_t i = 0; i < count; i++) {
            targets[i] = next_places[cells[first + i]]++;
            fpki_prefetch(&sorted[targets[i]]);
        }
        for (size_t i = 0; i < count; i++) {
            sorted[targets[i]] = pending[first + i];
        }
    }
}

static void split_ranges(void *data, uint32_t begin, uint32_t end) {
    const cell_sort *sort = data;
    for (cell_range *range = sort->ranges + begin; range < sort->ranges + end; range++) {
        if (range->count > sort->max_count) {
            range->left_count =
                fpki_planner()->split(sort->sorted + range->first, range->count, &range->split);
        }
    }
}

static bool divide_range(fpki_dynamic_bvh *bvh, uint32_t cell, const cell_range *range,
                         const fpki_cell_division *division) {
    fpki_prim_ref *proxies = bvh->pending + range->first;
    if (range->split.axis == FPKI_AXIS_NONE) {
        return fpki_cell_divide(bvh, cell, proxies, range->count, division);
    }
    if (!fpki_reserve_cells(bvh, 2)) {
        return false;
    }
    const uint32_t left = fpki_cell_split(bvh, cell, range->split);
    return fpki_cell_divide(bvh, left, proxies, range->left_count, division) &&
           fpki_cell_divide(bvh, left + 1, proxies + range->left_count,
                            range->count - range->left_count, division);
}

/* Replaces the pending list with the sorted one, and divides the cells that got too many. */
static bool sort_and_divide(fpki_dynamic_bvh *bvh, cell_sort *sort,
                            const fpki_cell_division *division) {
    make_steps(sort);
    fpki_for_each(&bvh->jobs, sort->task_count, count_part, sort);
    counts_to_offsets(sort);
    fpki_for_each(&bvh->jobs, sort->task_count, scatter_part, sort);
    fpki_for_ranges(&bvh->jobs, sort->cell_count, CELLS_PER_TASK, split_ranges, sort);
    fpki_release_pending(bvh);
    bvh->pending = sort->sorted;
    bvh->pending_capacity = bvh->pending_count;
    for (uint32_t cell = 0; cell < sort->cell_count; cell++) {
        if (!divide_range(bvh, cell, &sort->ranges[cell], division)) {
            return false;
        }
    }
    return true;
}

bool fpki_distribute_pending(fpki_dynamic_bvh *bvh, const fpki_cell_division *division) {
    const uint32_t count = bvh->pending_count;
    if (count < MIN_SAMPLED_COUNT) {
        return fpki_cell_divide(bvh, 0, bvh->pending, count, division);
    }
    if (!make_cells(bvh)) {
        return false;
    }
    cell_sort sort = {.bvh = bvh,
                      .task_count = fpki_worker_count(&bvh->jobs, count / PROXIES_PER_TASK),
                      .cell_count = bvh->cell_count,
                      .max_count = division->max_count};
    const size_t offset_count = (size_t)sort.task_count * sort.cell_count;
    const size_t size = sort.cell_count * (sizeof(cell_step) + sizeof(cell_range)) +
                        (count + offset_count) * sizeof(uint32_t);
    sort.steps = fpki_allocate(&bvh->allocator, size, 1);
    if (sort.steps == NULL) {
        return false;
    }
    sort.ranges = (cell_range *)(sort.steps + sort.cell_count);
    sort.cells = (uint32_t *)(sort.ranges + sort.cell_count);
    sort.offsets = sort.cells + count;
    sort.sorted = fpki_allocate(&bvh->allocator, count, sizeof *sort.sorted);
    const bool done = sort.sorted != NULL && sort_and_divide(bvh, &sort, division);
    fpki_release(&bvh->allocator, sort.steps, size, 1);
    return done;
}
