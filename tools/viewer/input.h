/* Turns events into gestures, and says what the mouse does. */
#ifndef FASTPICK_VIEWER_INPUT_H
#define FASTPICK_VIEWER_INPUT_H

#include "app.h"

void input_handle(struct app *app, const struct event *event);

#endif
