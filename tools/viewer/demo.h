/* The built-in scene. */
#ifndef FASTPICK_VIEWER_DEMO_H
#define FASTPICK_VIEWER_DEMO_H

#include "viewer_scene.h"

/* The first object is a card from (-1, 0, 0) to (1, 2, 0), when it is the only one. */
void demo_build(struct viewer_scene *scene, uint32_t object_count);

/* The rigid motion of an object from one time to another, in seconds. */
mat4s demo_motion(const struct viewer_scene *scene, size_t index, double from, double to);

#endif
