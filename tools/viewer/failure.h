/* Error reporting, and allocation that ends the program on failure. */
#ifndef FASTPICK_VIEWER_FAILURE_H
#define FASTPICK_VIEWER_FAILURE_H

#include "support/printf_like.h"

#include <fastpick/types.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* One line on stderr, whatever bytes the arguments hold. `warn` then returns false, and `fail`
 * exits with status 1. */
PRINTF_LIKE(1) bool warn(const char *format, ...);
PRINTF_LIKE(1) _Noreturn void fail(const char *format, ...);

/* Fails with "cannot <action>: <status>". */
void require(fpk_status status, const char *action);
/* For calls made every frame: it only warns, and not twice in a row about one action. */
bool succeeded(fpk_status status, const char *action);

/* Zeroed, and never NULL. */
void *allocate(size_t count, size_t size);
/* Returns `items` or a larger copy, with room for `count` and never NULL. */
void *reserve(void *items, size_t *capacity, size_t count, size_t size);

#endif
