/* What guard.c needs of the operating system. */
#ifndef FASTPICK_TOOLS_MODEL_GUARD_SYSTEM_H
#define FASTPICK_TOOLS_MODEL_GUARD_SYSTEM_H

#define WATCH_TICK_MILLISECONDS 50

/* Until watch_end, standard output and error go nowhere, a crash calls `on_crash`, and a timer
 * calls `on_tick`. Both may run inside a signal handler. */
void watch_begin(void (*on_crash)(void), void (*on_tick)(void));
void watch_end(void);

/* To the real standard error. This and the next are safe inside a signal handler. */
void watch_write(const char *text);
double peak_mebibytes(void);

double machine_mebibytes(void);

#endif
