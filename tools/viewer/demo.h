/* The built-in scene. */
#ifndef FASTPICK_VIEWER_DEMO_H
#define FASTPICK_VIEWER_DEMO_H

#include "stage.h"

/* The first object is a card from (-1, 0, 0) to (1, 2, 0), when it is the only one. */
void demo_build(struct stage *stage, uint32_t object_count);

/* The rigid motion of an object from one time to another, in seconds. */
mat4s demo_motion(const struct stage *stage, size_t index, double from, double to);

#endif
