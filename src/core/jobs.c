#include "core/jobs.h"

enum { TASKS_PER_WORKER = 16, MAX_TASKS = 256, ASSUMED_WORKERS = 8 };

uint32_t fpki_task_count(const fpk_jobs *jobs) {
    if (jobs->parallel_for == NULL) {
        return 1;
    }
    const uint32_t workers = jobs->worker_count == 0 ? ASSUMED_WORKERS : jobs->worker_count;
    return workers < MAX_TASKS / TASKS_PER_WORKER ? workers * TASKS_PER_WORKER : MAX_TASKS;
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
