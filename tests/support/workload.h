/* Shrinks the heaviest test loops for an emulated CPU, which is about 25 times slower. */
#ifndef SUPPORT_WORKLOAD_H
#define SUPPORT_WORKLOAD_H

#include <stddef.h>

/* The environment variable FASTPICK_TEST_DIVISOR, or 1 if it is not set. */
size_t workload_divisor(void);

/* A number of rays, rounds or frames, divided by that and rounded up. */
size_t reduced(size_t count);

#endif
