#include "check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void (*failure_hook)(void);

void set_failure_hook(void (*hook)(void)) {
    failure_hook = hook;
}

_Noreturn void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): wrong when given several files */
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    fflush(stderr);
    if (failure_hook != NULL) {
        failure_hook();
    }
    abort();
}
