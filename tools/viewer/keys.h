/* What the keys do. */
#ifndef FASTPICK_VIEWER_KEYS_H
#define FASTPICK_VIEWER_KEYS_H

#include "app.h"

/* Escape is left to input.c, since it ends gestures. */
void keys_handle(struct app *app, const struct event *event);

#endif
