#include "mesh/runs.h"

#include "core/atomic.h"
#include "core/jobs.h"

enum {
    /* No run spans two blocks, so the number of jobs cannot change the runs. */
    BLOCK_SIZE = 512,
    MAX_TASKS = 256,
    MIN_BLOCKS_PER_TASK = 16
};

/* Two neighbours pair up if their joint AABB has less than this fraction of their AABBs' summed
 * area. */
#define MAX_PAIRED_AREA 0.85F

typedef struct run_finder {
    const fpki_mesh_source *source;
    fpki_prim_ref *runs;
    uint32_t task_size; /* in primitives; each task writes its runs from its own first one on */
    uint32_t run_counts[MAX_TASKS];
    fpki_atomic has_bad_index, has_too_large, skipped_count;
} run_finder;

static FPKI_NOINLINE void record_unusable(run_finder *finder, uint32_t primitive) {
    const fpki_mesh_source *source = finder->source;
    (void)fpki_atomic_add(&finder->skipped_count, 1);
    for (size_t corner = 0; corner < source->corner_count; corner++) {
        const uint32_t index = fpki_source_corner(source, primitive, corner);
        if (index >= source->vertex_count) {
            (void)fpki_atomic_exchange(&finder->has_bad_index, 1);
            return;
        }
        const f32x4 vertex = fpki_source_vertex(source, index);
        if (!fpki_vertex_is_usable(vertex) && f32x4_is_finite(vertex)) {
            (void)fpki_atomic_exchange(&finder->has_too_large, 1);
        }
    }
}

/* Returns false if the primitive is unusable. The AABB is not padded, since it only guides splits.
 */
FPKI_INLINE bool find_aabb(const fpki_mesh_source *source, uint32_t primitive, f32x4 *min,
                           f32x4 *max) {
    f32x4 sum = f32x4_splat(0); /* carries any NaN, which min and max would drop */
    for (size_t corner = 0; corner < source->corner_count; corner++) {
        const uint32_t index = fpki_source_corner(source, primitive, corner);
        if (index >= source->vertex_count) {
            return false;
        }
        const f32x4 vertex = fpki_source_vertex(source, index);
        *min = corner == 0 ? vertex : f32x4_min(*min, vertex);
        *max = corner == 0 ? vertex : f32x4_max(*max, vertex);
        sum = corner == 0 ? vertex : f32x4_add(sum, vertex);
    }
    const f32x4 largest = f32x4_or(f32x4_max(f32x4_negate(*min), *max), f32x4_is_nan(sum));
    return f32x4_le(largest, f32x4_splat(FPK_MAX_COORDINATE)) == 0xF;
}

/* Returns the number of runs. Whether a primitive joins the one before is unpredictable, so that
 * takes no branch. */
FPKI_INLINE uint32_t find_in_block(run_finder *finder, const fpki_mesh_source source,
                                   uint32_t begin, uint32_t end, fpki_prim_ref *runs) {
    fpki_prim_ref *next = runs;
    f32x4 last_min = f32x4_splat(0);
    f32x4 last_max = last_min;
    f32x4 last_faces = last_min;
    uint32_t may_pair = 0;
    for (uint32_t primitive = begin; primitive < end; primitive++) {
        f32x4 min = last_min;
        f32x4 max = last_max;
        if (FPKI_UNLIKELY(!find_aabb(&source, primitive, &min, &max))) {
            record_unusable(finder, primitive);
            may_pair = 0;
            continue;
        }
        const f32x4 both_min = f32x4_min(min, last_min);
        const f32x4 both_max = f32x4_max(max, last_max);
        const f32x4 faces = fpki_face_areas(f32x4_sub(max, min));
        const f32x4 allowed = f32x4_mul(f32x4_add(faces, last_faces), f32x4_splat(MAX_PAIRED_AREA));
        /* Primitives that share an edge nearly always have a side of their AABBs in common. */
        const uint32_t is_joined =
            (f32x8_eq(f32x8_join(min, max), f32x8_join(last_min, last_max)) & 0x77) != 0;
        const uint32_t pairs =
            may_pair & is_joined &
            (f32x4_sum3(f32x4_sub(allowed, fpki_face_areas(f32x4_sub(both_max, both_min)))) > 0);
        const fpki_aabb choices[2] = {fpki_aabb_make(min, max), fpki_aabb_make(both_min, both_max)};
        /* A pair overwrites the last run, and its ID is that of the primitive before, plus 1. */
        next -= pairs;
        fpki_prim_ref_set(next++, choices[pairs], primitive * FPKI_MAX_RUN_LENGTH - pairs);
        may_pair = pairs ^ 1;
        last_min = min;
        last_max = max;
        last_faces = faces;
    }
    return (uint32_t)(next - runs);
}

static void find_in_task(void *data, uint32_t task) {
    run_finder *finder = data;
    const fpki_mesh_source source = *finder->source;
    const uint32_t first = task * finder->task_size;
    uint32_t count = 0;
    for (uint32_t begin = first;
         begin < first + finder->task_size && begin < source.primitive_count; begin += BLOCK_SIZE) {
        const uint32_t end = source.primitive_count - begin < BLOCK_SIZE ? source.primitive_count
                                                                         : begin + BLOCK_SIZE;
        fpki_prim_ref *runs = finder->runs + first + count;
        count += fpki_source_is_typical(&source)
                     ? find_in_block(finder, source, begin, end, runs)
                     : find_in_block(finder, *finder->source, begin, end, runs);
    }
    finder->run_counts[task] = count;
}

fpk_status fpki_find_runs(const fpki_mesh_source *source, const fpk_jobs *jobs,
                          fpki_run_list *list) {
    const uint32_t blocks_per_task =
        source->primitive_count / BLOCK_SIZE / fpki_task_count(jobs) + MIN_BLOCKS_PER_TASK;
    run_finder finder = {
        .source = source, .runs = list->runs, .task_size = blocks_per_task * BLOCK_SIZE};
    const uint32_t task_count = (source->primitive_count + finder.task_size - 1) / finder.task_size;
    fpki_for_each(jobs, task_count, find_in_task, &finder);
    if (fpki_atomic_load(&finder.has_bad_index) != 0) {
        return FPK_ERROR_INDEX_OUT_OF_RANGE;
    }
    if (fpki_atomic_load(&finder.has_too_large) != 0) {
        return FPK_ERROR_TOO_LARGE;
    }
    list->primitive_count = source->primitive_count - fpki_atomic_load(&finder.skipped_count);
    list->count = finder.run_counts[0];
    for (size_t task = 1; task < task_count; task++) {
        memmove(list->runs + list->count, list->runs + task * finder.task_size,
                finder.run_counts[task] * sizeof *list->runs);
        list->count += finder.run_counts[task];
    }
    return FPK_OK;
}
