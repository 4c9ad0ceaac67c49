/* Cameras as people describe them, and ones that frame an AABB. Right-handed. */
#ifndef FASTPICK_TOOLS_VIEW_H
#define FASTPICK_TOOLS_VIEW_H

#include "support/aabb.h"

#include <fastpick/camera.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct view {
    vec3s eye, target, up; /* any `up` will do: one along the view direction is replaced */
    float fov_y;           /* radians, top to bottom */
    float near_plane, far_plane;
    bool orthographic; /* shows at every depth what the perspective view shows at the target */
} view;

/* The unit vector from a target to an eye that orbits it with +y up. Both angles 0 is +z; a
 * positive yaw goes towards +x, a positive pitch towards +y. Radians. */
vec3s view_orbit_direction(float yaw, float pitch);

/* The world axis that runs to the right at a yaw of 0: x, unless that is about `up`. */
vec3s view_right_axis(vec3s up);

/* Turns a direction from a world whose up is +y into one whose up is `up`, keeping +x to the
 * right where it can. */
vec3s view_rotate_to_up(vec3s direction, vec3s up);

/* Moves the eye along `toward_eye`, to where a viewport of that aspect (width over height)
 * shows all of the AABB with a small margin, and fits the planes. Set target, up, fov_y and
 * orthographic first. `toward_eye` points from the target to the eye. */
void view_frame(view *pose, fpk_box aabb, vec3s toward_eye, float aspect);

/* Puts the near and far planes where they clip none of the AABB, except very near the eye. */
void view_fit_planes(view *pose, fpk_box aabb);

/* The matrices, for a viewport at (0, 0). */
fpk_camera view_camera(const view *pose, float width, float height, fpk_depth_range depth_range);

#ifdef __cplusplus
}
#endif
#endif
