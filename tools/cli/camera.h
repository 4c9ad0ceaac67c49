/* The camera that the flags describe, and its rays. */
#ifndef FASTPICK_CLI_CAMERA_H
#define FASTPICK_CLI_CAMERA_H

#include "world.h"

#include <fastpick/camera.h>

/* The camera is relative to the origin of the query that comes with it. On failure, says why. */
bool camera_from_options(const options *chosen, const world *opened, fpk_camera *camera,
                         local_query *local);

/* Unlike fpk_camera_rays, these run from the eye to infinity: no plane clips the model. */
fpk_status camera_unclipped_rays(const fpk_camera *camera, const fpk_vec2 *cursors, size_t count,
                                 fpk_ray *rays);

fpk_vec2 pixel_center(uint32_t x, uint32_t y);

#endif
