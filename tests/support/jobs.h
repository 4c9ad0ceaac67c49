/* A job system without threads that runs tasks out of order, so that a dependence on their order
 * shows on every run. Use from inside a task ends the program. */
#ifndef SUPPORT_JOBS_H
#define SUPPORT_JOBS_H

#include "rng.h"

typedef struct shuffler {
    rng random;
    size_t tasks; /* run so far */
    bool in_task;
} shuffler;

fpk_jobs shuffler_jobs(shuffler *state, uint32_t worker_count);

#endif
