/* The ways in which the edits of a scene share work among jobs, beyond those of core/jobs.h. */
#ifndef FPK_BVH_DYNAMIC_TASKS_H
#define FPK_BVH_DYNAMIC_TASKS_H

#include "core/jobs.h"

enum { FPKI_MAX_WORKER_TASKS = 16 };

/* Returns the number of tasks for work in which each task has a cost of its own: one for each
 * worker, but at least 1, and at most `limit` and FPKI_MAX_WORKER_TASKS. */
uint32_t fpki_worker_count(const fpk_jobs *jobs, uint32_t limit);

typedef struct fpki_copy {
    void *target;
    const void *source; /* may be NULL if the size is 0 */
    size_t size;
} fpki_copy;

/* Makes the copies. Jobs share large ones, and with them the page faults of new memory. */
void fpki_copy_on_jobs(const fpk_jobs *jobs, const fpki_copy *copies, size_t count);

#endif
