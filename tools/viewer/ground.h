/* The level square under the scene: the grid lies on it, and objects drop to it. */
#ifndef FASTPICK_VIEWER_GROUND_H
#define FASTPICK_VIEWER_GROUND_H

#include "support/aabb.h"

struct ground {
    vec3s center;
    vec3s right, up, front; /* unit vectors; with +y up, they are x, y and z */
    float half_side;
};

/* The ground lies below the AABB's centre, level with its lowest corner. */
struct ground ground_under(fpk_box aabb, vec3s up, float half_side);

/* To the world from the ground's space, in which it is the plane y = 0, centred on the origin. */
mat4s ground_transform(const struct ground *ground);
/* Bounds a world AABB in the ground's space, so that y is the height above the ground. */
fpk_box ground_relative_bounds(const struct ground *ground, fpk_box aabb);
/* The square's AABB in the world. */
fpk_box ground_bounds(const struct ground *ground);

#endif
