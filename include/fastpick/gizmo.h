/* The geometry of a drag. */
#ifndef FASTPICK_GIZMO_H
#define FASTPICK_GIZMO_H

#include "camera.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Where the ray meets the plane, from either side. *found is false, and *point zero, if the two
 * are parallel or meet outside the ray's range. */
FPK_API fpk_status fpk_ray_meet_plane(const fpk_ray *ray, fpk_plane plane, fpk_vec3 *point,
                                      bool *found);

/* The point origin + *along * direction of an endless axis that is nearest to the ray. *found is
 * false, and *along zero, if the two are parallel or come nearest behind the ray's origin. */
FPK_API fpk_status fpk_ray_nearest_on_axis(const fpk_ray *ray, fpk_vec3 origin, fpk_vec3 direction,
                                           float *along, bool *found);

/* The point origin + *along * direction of an endless axis that is drawn nearest the cursor, for
 * dragging an arrow. *found is false, and *along zero, at and past the axis's vanishing point, and
 * if the axis is seen end on or lies wholly behind the eye. */
FPK_API fpk_status fpk_camera_nearest_on_axis(const fpk_camera *camera, fpk_vec2 cursor,
                                              fpk_vec3 origin, fpk_vec3 direction, float *along,
                                              bool *found);

#ifdef __cplusplus
}
#endif
#endif
