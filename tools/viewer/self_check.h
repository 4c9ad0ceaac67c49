/* Compares a pick of every pixel with the object IDs that the GPU rasterizes. */
#ifndef FASTPICK_VIEWER_SELF_CHECK_H
#define FASTPICK_VIEWER_SELF_CHECK_H

#include "painter.h"

/* Prints a line for each of three cameras, and returns whether all pixels agreed. */
bool self_check(struct app *app, struct painter *painter);

#endif
