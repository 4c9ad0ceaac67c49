/* What one run of the fuzzer holds, and the statuses that its inputs allow. */
#ifndef FUZZ_STATE_H
#define FUZZ_STATE_H

#include "input.h"

#include "support/allocator.h"

enum { SHAPES = 3 };

typedef struct fuzz_state {
    input bytes;
    counting_heap memory;
    size_t failures_seen;
    geometry shapes[SHAPES];
    tracked_scene world;
    fpk_object removed;
} fuzz_state;

void require_no_fault(const char *fault);

/* A status's bit in a mask of allowed statuses. */
uint32_t status_bit(fpk_status status);

/* Whether the call succeeded. `allowed` is the set of statuses that its input allows. */
bool check_status(fuzz_state *run, fpk_status status, uint32_t allowed);

/* The largest magnitude; infinite if one of them is not finite. */
double largest(const void *floats, size_t count);

uint32_t allowed_for_vertices(const geometry *shape);

uint32_t allowed_for_object(const tracked_object *object);

/* A deformed mesh can take its objects past the limit. Commits then fail until they are gone. */
void commit(fuzz_state *run);

#endif
