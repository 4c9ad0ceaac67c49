/* Drops the selection to the floor. */
#ifndef FASTPICK_VIEWER_DROP_H
#define FASTPICK_VIEWER_DROP_H

#include "ground.h"
#include "selection.h"

/* Moves each selected object down, the lowest first, until it meets another or the ground.
 * Returns the longest fall. */
float drop_selection(struct selection *selection, struct viewer_scene *scene,
                     const struct ground *ground);

#endif
