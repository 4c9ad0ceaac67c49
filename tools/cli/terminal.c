#include "terminal.h"

#include "support/clock.h"
#include "support/file.h"
#include "support/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define QUIET_SECONDS 0.3
#define SECONDS_BETWEEN_UPDATES 0.1
#define PROGRESS_COLUMNS 32

static struct {
    double next_update;
    bool showing;
} progress;

bool complain(const char *format, ...) {
    char line[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    progress_erase();
    fputs("fastpick: ", stderr);
    text_print(stderr, line);
    fputc('\n', stderr);
    fflush(stderr);
    return false;
}

bool flush_result(void) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           complain("cannot write the result: %s", strerror(errno));
}

void progress_start(void) {
    progress.next_update = clock_seconds() + QUIET_SECONDS;
}

void progress_show(const char *activity, double share) {
    const double now = clock_seconds();
    /* Work of unknown length reports only once, so its report is not rate-limited. */
    const bool due = now >= progress.next_update || (share < 0 && progress.showing);
    if (!due || !file_is_terminal(stderr)) {
        return;
    }
    char text[PROGRESS_COLUMNS];
    if (share < 0) {
        snprintf(text, sizeof text, "%s...", activity);
    } else {
        snprintf(text, sizeof text, "%s %.0f%%", activity, 100 * share);
    }
    fprintf(stderr, "\r%-*s", PROGRESS_COLUMNS, text);
    fflush(stderr);
    progress.next_update = now + SECONDS_BETWEEN_UPDATES;
    progress.showing = true;
}

void progress_erase(void) {
    if (progress.showing) {
        fprintf(stderr, "\r%*s\r", PROGRESS_COLUMNS, "");
        fflush(stderr);
        progress.showing = false;
    }
}
