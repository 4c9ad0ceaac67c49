/* Cameras in every convention, built the way an engine builds them. */
#ifndef SUPPORT_CAMERAS_H
#define SUPPORT_CAMERAS_H

#include "rng.h"

#include <fastpick/camera.h>

typedef struct camera_spec {
    fpk_vec3 eye, target;
    fpk_vec3 up; /* zero is +y */
    float
        half_height; /* of the view at distance 1 (1 is 90 degrees), or anywhere if orthographic */
    float near_plane;
    float far_plane; /* may be INFINITY in perspective */
    fpk_vec2 shift;  /* off-centre, in half viewports */
    fpk_rect viewport;
    fpk_depth_range depth_range;
    bool orthographic;
    bool left_handed;
    bool clip_y_down;
} camera_spec;

fpk_camera camera_from_spec(const camera_spec *spec);

/* Any convention, looking into the cube from -extent to extent from inside it or outside. */
camera_spec random_camera_spec(rng *random, float extent, fpk_rect viewport);

fpk_vec2 random_cursor(rng *random, fpk_rect viewport);

/* A ray for each pixel centre, in square tiles of side `tile`; 1 gives rows. The caller frees it.
 */
fpk_ray *camera_pixel_rays(const fpk_camera *camera, uint32_t tile, size_t *count);

#endif
