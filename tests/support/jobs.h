/* A job system without threads that runs tasks out of order, so that a dependence on their order
 * shows on every run. Use from inside a task ends the program. */
#ifndef SUPPORT_JOBS_H
#define SUPPORT_JOBS_H

#include "rng.h"

typedef struct job_shuffler {
    rng random;
    size_t tasks; /* run so far */
    bool in_task;
} job_shuffler;

fpk_jobs shuffled_jobs(job_shuffler *state, uint32_t worker_count);

#endif
