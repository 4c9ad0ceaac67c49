/* What goes to standard error: complaints, and progress. */
#ifndef FASTPICK_CLI_TERMINAL_H
#define FASTPICK_CLI_TERMINAL_H

#include "support/printf_like.h"

#include <stdbool.h>

/* One line, formatted as by printf, in which any bytes are safe. Returns false. */
PRINTF_LIKE(1) bool complain(const char *format, ...);

/* Sends standard output on its way. If any of it could not be written, says so. */
bool flush_result(void);

void progress_start(void);
/* Shows only on a terminal, and only a while after the start. A `share` of the work
 * goes from 0 to 1; a negative one is unknown. */
void progress_show(const char *activity, double share);
void progress_erase(void);

#endif
