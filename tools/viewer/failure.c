#include "failure.h"

#include "support/text.h"

#include <stdarg.h>
#include <stdlib.h>

static void print_line(const char *line) {
    (void)fputs("fastpick-viewer: ", stderr);
    text_print(stderr, line);
    (void)fputc('\n', stderr);
    (void)fflush(stderr);
}

enum { LONGEST_LINE = 4096 };

bool warn(const char *format, ...) {
    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    print_line(line);
    return false;
}

void fail(const char *format, ...) {
    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    print_line(line);
    (void)fflush(stdout);
    _Exit(EXIT_FAILURE); /* a driver's exit handlers may hang on a device that has failed */
}

void require(fpk_status status, const char *action) {
    if (status != FPK_OK) {
        fail("cannot %s: %s", action, fpk_status_string(status));
    }
}

bool succeeded(fpk_status status, const char *action) {
    static const char *last_action;
    if (status != FPK_OK && action != last_action) {
        last_action = action;
        warn("cannot %s: %s", action, fpk_status_string(status));
    }
    return status == FPK_OK;
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count > 0 ? count : 1, size);
    if (memory == NULL) {
        fail("out of memory");
    }
    return memory;
}

void *reserve(void *items, size_t *capacity, size_t count, size_t size) {
    if (items != NULL && count <= *capacity) {
        return items;
    }
    void *grown = NULL;
    if (count < SIZE_MAX / 4 / size) {
        *capacity = count + count / 2 + 1;
        grown = realloc(items, *capacity * size);
    }
    if (grown == NULL) {
        fail("out of memory");
    }
    return grown;
}
