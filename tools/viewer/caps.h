/* Draws a section's caps where the library's picks find them, one row of pixels at a time. A ray in
 * the section plane along the row crosses the caps' outlines, and between two crossings one pick
 * tells whose cap lies there. */
#ifndef FASTPICK_VIEWER_CAPS_H
#define FASTPICK_VIEWER_CAPS_H

#include "orbit.h"
#include "viewer_scene.h"

/* Adds unlit quads in world space: in their objects' colours or, with `ids`, with their IDs. */
void caps_build(const struct viewer_scene *scene, const struct orbit *orbit, bool ids,
                struct geometry *quads);

#endif
