/* What the mouse and the keys do. */
#ifndef FASTPICK_VIEWER_INPUT_H
#define FASTPICK_VIEWER_INPUT_H

#include "app.h"

void input_handle(struct app *app, const struct event *event);

#endif
