/* Planes in world space, in double. */
#ifndef FASTPICK_CLI_PLANE_H
#define FASTPICK_CLI_PLANE_H

#include <fastpick/types.h>

/* The points p with normal . p + offset = 0. */
typedef struct world_plane {
    fpk_vec3d normal; /* its largest component is from 1 to 2 in size */
    double offset;
} world_plane;

/* False if the normal is zero, or the plane is further from zero than floats reach. */
bool plane_make(fpk_vec3d normal, double offset, world_plane *plane);
bool plane_through(fpk_vec3d point, fpk_vec3d normal, world_plane *plane);

/* For a query with that origin. */
fpk_plane plane_relative_to(fpk_vec3d origin, world_plane plane);

#endif
