/* The lines that --log prints. Without it, these do nothing. */
#ifndef FASTPICK_VIEWER_JOURNAL_H
#define FASTPICK_VIEWER_JOURNAL_H

#include "app.h"
#include "failure.h"

PRINTF_LIKE(2) void journal(const struct app *app, const char *format, ...);
void journal_hit(const struct app *app, const char *event, const fpk_hit *hit);
void journal_section(const struct app *app);

#endif
