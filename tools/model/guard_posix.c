#include "model/guard_system.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#define SIGNAL_COUNT 7
#define MEBIBYTE (1024.0 * 1024.0)

static const int signals[SIGNAL_COUNT] = {SIGALRM, SIGSEGV, SIGBUS, SIGABRT,
                                          SIGFPE,  SIGILL,  SIGTRAP};

static struct {
    void (*on_crash)(void);
    void (*on_tick)(void);
    int output, error; /* the real streams */
    struct sigaction old_actions[SIGNAL_COUNT];
    stack_t old_stack;
    char stack[128 * 1024]; /* the crash may be that the stack ran out */
} watch;

static void handle_signal(int number) {
    (number == SIGALRM ? watch.on_tick : watch.on_crash)();
}

/* Returns a copy of the real stream. It lies above the standard ones, which may be closed. */
static int mute(int stream) {
    const int real = fcntl(stream, F_DUPFD, STDERR_FILENO + 1);
    const int nowhere = real < 0 ? -1 : open("/dev/null", O_WRONLY);
    if (nowhere >= 0) {
        dup2(nowhere, stream);
        close(nowhere);
    }
    return real;
}

static void unmute(int stream, int real) {
    if (real >= 0) {
        dup2(real, stream);
        close(real);
    }
}

void watch_begin(void (*on_crash)(void), void (*on_tick)(void)) {
    watch.on_crash = on_crash;
    watch.on_tick = on_tick;
    fflush(NULL);
    watch.output = mute(STDOUT_FILENO);
    watch.error = mute(STDERR_FILENO);
    sigaltstack(&(stack_t){.ss_sp = watch.stack, .ss_size = sizeof watch.stack}, &watch.old_stack);
    struct sigaction action = {.sa_flags = SA_ONSTACK | SA_RESTART};
    action.sa_handler = handle_signal;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(signals[i], &action, &watch.old_actions[i]);
    }
    const struct timeval tick = {.tv_usec = WATCH_TICK_MILLISECONDS * 1000};
    setitimer(ITIMER_REAL, &(struct itimerval){tick, tick}, NULL);
}

void watch_end(void) {
    setitimer(ITIMER_REAL, &(struct itimerval){{0}, {0}}, NULL);
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(signals[i], &watch.old_actions[i], NULL);
    }
    sigaltstack(&watch.old_stack, NULL);
    fflush(NULL);
    unmute(STDOUT_FILENO, watch.output);
    unmute(STDERR_FILENO, watch.error);
}

void watch_write(const char *text) {
    const ssize_t written = write(watch.error, text, strlen(text));
    (void)written; /* there is nowhere else to say it */
}

double peak_mebibytes(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (double)usage.ru_maxrss / MEBIBYTE;
#else
    return (double)usage.ru_maxrss / 1024;
#endif
}

double machine_mebibytes(void) {
    return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / MEBIBYTE;
}
