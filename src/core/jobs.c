#include "core/jobs.h"

#include <string.h>

enum {
    TASKS_PER_WORKER = 16,
    ASSUMED_WORKERS = 8,
    /* Copying fewer bytes than this takes less time than waking a worker. */
    BYTES_PER_TASK = 1 << 19
};

uint32_t fpki_worker_count(const fpk_jobs *jobs, uint32_t limit) {
    if (jobs->parallel_for == NULL || limit == 0) {
        return 1;
    }
    const uint32_t workers = jobs->worker_count > 0 ? jobs->worker_count : ASSUMED_WORKERS;
    const uint32_t count = workers < limit ? workers : limit;
    return count < FPKI_MAX_WORKER_TASKS ? count : FPKI_MAX_WORKER_TASKS;
}

uint32_t fpki_task_count(const fpk_jobs *jobs) {
    return jobs->parallel_for == NULL ? 1 : fpki_worker_count(jobs, UINT32_MAX) * TASKS_PER_WORKER;
}

void fpki_for_each(const fpk_jobs *jobs, uint32_t count, void (*task)(void *data, uint32_t i),
                   void *data) {
    if (jobs->parallel_for != NULL && count > 1) {
        jobs->parallel_for(jobs->context, count, task, data);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        task(data, i);
    }
}

typedef struct range_work {
    void (*task)(void *data, uint32_t begin, uint32_t end);
    void *data;
    uint64_t count, length;
} range_work;

static void run_range(void *data, uint32_t i) {
    const range_work *work = data;
    const uint64_t begin = i * work->length;
    const uint64_t end = begin + work->length < work->count ? begin + work->length : work->count;
    work->task(work->data, (uint32_t)begin, (uint32_t)end);
}

void fpki_for_ranges(const fpk_jobs *jobs, uint32_t count, uint32_t grain,
                     void (*task)(void *data, uint32_t begin, uint32_t end), void *data) {
    const uint64_t grains_per_task = count / grain / fpki_task_count(jobs) + 1;
    range_work work = {task, data, count, grains_per_task * grain};
    fpki_for_each(jobs, (uint32_t)((count + work.length - 1) / work.length), run_range, &work);
}

typedef struct copy_work {
    const fpki_copy *copies;
    size_t count;
    uint32_t task_count;
} copy_work;

/* Each task takes one long part of each copy, so that tasks seldom wait for the same huge page. */
static void copy_parts(void *data, uint32_t task) {
    const copy_work *work = data;
    for (const fpki_copy *copy = work->copies; copy < work->copies + work->count; copy++) {
        const size_t part = copy->size / work->task_count;
        const size_t offset = task * part;
        const size_t size = task + 1 < work->task_count ? part : copy->size - offset;
        if (size > 0) {
            memcpy((char *)copy->target + offset, (const char *)copy->source + offset, size);
        }
    }
}

void fpki_copy_on_jobs(const fpk_jobs *jobs, const fpki_copy *copies, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += copies[i].size;
    }
    copy_work work = {copies, count, fpki_worker_count(jobs, (uint32_t)(size / BYTES_PER_TASK))};
    fpki_for_each(jobs, work.task_count, copy_parts, &work);
}
