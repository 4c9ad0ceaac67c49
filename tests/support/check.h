/* Checks that need no test framework. A failed one prints its message and ends the process. */
#ifndef SUPPORT_CHECK_H
#define SUPPORT_CHECK_H

#include <fastpick/types.h>

#if defined(__MINGW32__) && !defined(__clang__)
__attribute__((format(gnu_printf, 1, 2))) /* there, plain `printf` is Microsoft's, without %zu */
#elif defined(__GNUC__)
__attribute__((format(printf, 1, 2)))
#endif
_Noreturn void
fail(const char *format, ...);

/* fail() calls `hook` after printing. If that returns, or there is none, it aborts, which is what
 * Criterion and libFuzzer detect. */
void set_failure_hook(void (*hook)(void));

/* For a test's own checks. They report the file and line. */
#define ASSERT(condition)                                                                          \
    ((condition) ? (void)0 : fail("%s:%d: %s", __FILE__, __LINE__, #condition))
#define ASSERT_MSG(condition, format, ...)                                                         \
    ((condition) ? (void)0                                                                         \
                 : fail("%s:%d: %s: " format, __FILE__, __LINE__, #condition, __VA_ARGS__))

/* For helpers, where a message says more than a line number. */
static inline void require(bool condition, const char *message) {
    if (!condition) {
        fail("%s", message);
    }
}

static inline void require_ok(fpk_status status) {
    require(status == FPK_OK, fpk_status_string(status));
}

#endif
