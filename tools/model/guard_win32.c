#include "model/guard_system.h"

#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

#include <psapi.h>

#define MEBIBYTE (1024.0 * 1024.0)

static struct {
    void (*on_crash)(void);
    void (*on_tick)(void);
    int output, error; /* the real streams */
    LPTOP_LEVEL_EXCEPTION_FILTER old_filter;
    void (*old_abort_handler)(int);
    HANDLE timer;
} watch;

static LONG WINAPI handle_exception(EXCEPTION_POINTERS *exception) {
    (void)exception;
    watch.on_crash();
    return EXCEPTION_EXECUTE_HANDLER;
}

static void handle_abort(int number) {
    (void)number;
    watch.on_crash();
}

static void CALLBACK handle_timer(void *context, BOOLEAN fired) {
    (void)context;
    (void)fired;
    watch.on_tick();
}

void watch_begin(void (*on_crash)(void), void (*on_tick)(void)) {
    watch.on_crash = on_crash;
    watch.on_tick = on_tick;
    fflush(NULL);
    watch.output = _dup(1);
    watch.error = _dup(2);
    const int nowhere = _open("NUL", _O_WRONLY);
    _dup2(nowhere, 1);
    _dup2(nowhere, 2);
    _close(nowhere);
    ULONG spare_stack = 64 * 1024; /* the crash may be that the stack ran out */
    SetThreadStackGuarantee(&spare_stack);
    watch.old_filter = SetUnhandledExceptionFilter(handle_exception);
    watch.old_abort_handler = signal(SIGABRT, handle_abort);
    if (!CreateTimerQueueTimer(&watch.timer, NULL, handle_timer, NULL, WATCH_TICK_MILLISECONDS,
                               WATCH_TICK_MILLISECONDS, WT_EXECUTEINTIMERTHREAD)) {
        watch.timer = NULL;
    }
}

void watch_end(void) {
    if (watch.timer) {
        DeleteTimerQueueTimer(NULL, watch.timer, INVALID_HANDLE_VALUE); /* waits for a tick */
    }
    signal(SIGABRT, watch.old_abort_handler);
    SetUnhandledExceptionFilter(watch.old_filter);
    fflush(NULL);
    _dup2(watch.output, 1);
    _dup2(watch.error, 2);
    _close(watch.output);
    _close(watch.error);
}

void watch_write(const char *text) {
    _write(watch.error, text, (unsigned)strlen(text));
}

double peak_mebibytes(void) {
    PROCESS_MEMORY_COUNTERS counters = {0};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return (double)counters.PeakWorkingSetSize / MEBIBYTE;
}

double machine_mebibytes(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    return (double)status.ullTotalPhys / MEBIBYTE;
}
