/* A stopwatch. */
#ifndef FASTPICK_TOOLS_CLOCK_H
#define FASTPICK_TOOLS_CLOCK_H

#ifdef __cplusplus
extern "C" {
#endif

/* Seconds since some fixed moment. Never goes back. */
double clock_seconds(void);

#ifdef __cplusplus
}
#endif
#endif
