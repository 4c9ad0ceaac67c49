/* The section plane, which is square to an axis and has a handle that slides along that axis. */
#ifndef FASTPICK_VIEWER_SECTION_H
#define FASTPICK_VIEWER_SECTION_H

#include "orbit.h"
#include "viewer_scene.h"

/* Zeroed, it is off. The viewer_scene has the plane itself. */
struct section {
    unsigned step;       /* 0 for off, then 1 to 3 */
    unsigned axis_index; /* 0 to 2 for x, y and z */
    fpk_box bounds;      /* of the content, when the axis was chosen */
    vec3s axis;          /* towards the side that is cut away */
    float along;         /* the plane's distance from the middle of the bounds */
    float start, grip;   /* `along` and the cursor's place on the axis, when the drag began */
};

/* Goes on to the next axis, or off; the first is the one nearest to up. The cut is through the
 * middle, and faces the camera. */
void section_step(struct section *section, struct viewer_scene *scene, const struct orbit *orbit);

vec3s section_handle(const struct section *section);
char section_axis_name(const struct section *section);

/* Starts a drag, if the cursor is on the handle. */
bool section_grab(struct section *section, const struct orbit *orbit, fpk_vec2 cursor);
void section_drag(struct section *section, struct viewer_scene *scene, const struct orbit *orbit,
                  fpk_vec2 cursor);
/* Puts the plane back where the drag began. */
void section_cancel_drag(struct section *section, struct viewer_scene *scene);

#endif
