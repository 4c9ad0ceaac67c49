/* Runs work on the caller's job system, or on the calling thread if there is none. */
#ifndef FPK_CORE_JOBS_H
#define FPK_CORE_JOBS_H

#include <fastpick/types.h>

enum { FPKI_MAX_WORKER_TASKS = 16 };

/* Returns the number of tasks for work in which each task has a cost of its own: one for each
 * worker, but at least 1, and at most `limit` and FPKI_MAX_WORKER_TASKS. */
uint32_t fpki_worker_count(const fpk_jobs *jobs, uint32_t limit);

/* Returns how many tasks keep every worker busy to the end: 1 without a job system, 256 at most. */
uint32_t fpki_task_count(const fpk_jobs *jobs);

/* Calls task(data, i) for each i below count. It must not be called from inside a task. */
void fpki_for_each(const fpk_jobs *jobs, uint32_t count, void (*task)(void *data, uint32_t i),
                   void *data);

/* Calls task(data, begin, end) on ranges that cover 0 to count. Each range begins at a multiple of
 * `grain`, the least work that is worth a task. */
void fpki_for_ranges(const fpk_jobs *jobs, uint32_t count, uint32_t grain,
                     void (*task)(void *data, uint32_t begin, uint32_t end), void *data);

typedef struct fpki_copy {
    void *target;
    const void *source; /* may be NULL if the size is 0 */
    size_t size;
} fpki_copy;

/* Makes the copies. Jobs share large ones, and with them the page faults of new memory. */
void fpki_copy_on_jobs(const fpk_jobs *jobs, const fpki_copy *copies, size_t count);

#endif
