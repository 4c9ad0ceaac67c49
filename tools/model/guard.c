#include "model/guard.h"

#include "model/guard_system.h"
#include "support/console.h"
#include "support/file.h"
#include "support/text.h"

#include <stdlib.h>

#define QUIET_TICKS 10 /* before the spinner shows */
#define ERASE_SPINNER "\r                   \r"

/* A signal handler cannot format, so every line is ready before the load starts. */
static struct {
    char start[1200];
    char too_slow[128];
    char too_large[128];
    double tick_limit, mebibyte_limit;
    bool on_terminal;
    volatile unsigned ticks; /* unlike a clock, ticks do not count time spent suspended */
} state;

static bool spinner_shows(void) {
    return state.on_terminal && state.ticks >= QUIET_TICKS;
}

static void give_up(const char *reason) {
    watch_write(spinner_shows() ? ERASE_SPINNER : "");
    watch_write(state.start);
    watch_write(reason);
    console_restore();
    /* Before a call that it knows will not return, AddressSanitizer allocates, and would wait for
     * a lock that the interrupted code holds. */
    void (*volatile end_process)(int) = _Exit;
    end_process(EXIT_FAILURE);
}

static void on_crash(void) {
    give_up("it crashed the reader: either it is damaged or the reader has a fault\n");
}

static void on_tick(void) {
    static const char *const frames[] = {"\rReading the model |", "\rReading the model /",
                                         "\rReading the model -", "\rReading the model \\"};
    if (++state.ticks >= state.tick_limit) {
        give_up(state.too_slow);
    }
    if (peak_mebibytes() > state.mebibyte_limit) {
        give_up(state.too_large);
    }
    if (spinner_shows()) {
        watch_write(frames[state.ticks / 3 % 4]);
    }
}

static void prepare(const char *path, const model_guard *guard) {
    size_t size = 0;
    file_size(path, &size);
    const double seconds = guard->seconds > 0 ? guard->seconds : 60.0 + 2.0 * (double)(size >> 20U);
    state.tick_limit = seconds * 1000 / WATCH_TICK_MILLISECONDS;
    state.mebibyte_limit = guard->mebibytes > 0 ? guard->mebibytes : machine_mebibytes() * 0.75;
    state.on_terminal = file_is_terminal(stderr);
    state.ticks = 0;

    char shown_path[1024];
    text_escape(shown_path, sizeof shown_path, path);
    snprintf(state.start, sizeof state.start, "%s: cannot read %s: ", guard->program, shown_path);
    snprintf(state.too_slow, sizeof state.too_slow, "reading it takes over %g s%s\n", seconds,
             guard->names_flags ? " (--load-timeout allows more)" : "");
    snprintf(state.too_large, sizeof state.too_large, "reading it takes over %.0f MiB%s\n",
             state.mebibyte_limit, guard->names_flags ? " (--load-memory allows more)" : "");
}

bool model_load_guarded(const char *path, model_content content, const model_guard *guard,
                        model *loaded, model_error *error) {
    prepare(path, guard);
    watch_begin(on_crash, on_tick);
    const bool done = model_load(path, content, loaded, error);
    watch_end();
    if (spinner_shows()) {
        fputs(ERASE_SPINNER, stderr);
    }
    return done;
}
