#include "jobs.h"

#include "allocator.h"
#include "check.h"

#include <stdlib.h>

static void run_shuffled(void *context, uint32_t count, void (*task)(void *data, uint32_t i),
                         void *data) {
    job_shuffler *state = context;
    require(!state->in_task, "parallel_for was called from inside a task");
    uint32_t *order = test_array(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = rng_below(&state->random, (size_t)i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    state->in_task = true;
    for (uint32_t i = 0; i < count; i++) {
        task(data, order[i]);
    }
    state->in_task = false;
    state->tasks += count;
    free(order);
}

fpk_jobs shuffled_jobs(job_shuffler *state, uint32_t worker_count) {
    return (fpk_jobs){run_shuffled, state, worker_count};
}
