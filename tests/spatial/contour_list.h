/* The answer of fpk_scene_section, checked for all that holds whatever the shapes are. */
#ifndef SPATIAL_CONTOUR_LIST_H
#define SPATIAL_CONTOUR_LIST_H

#include "support/expect.h"

typedef struct contour_list {
    fpk_segment *segments; /* the caller frees them */
    size_t count;
    size_t closed_count, open_count; /* of contours */
    real area;                       /* that the closed ones enclose counter-clockwise */
} contour_list;

/* Fails unless every ISA gives the same bits, a shorter array gets the same start, objects and
 * contours are in order, each segment has a length and starts where the last ended, and no two
 * open contours of an object could be joined. */
contour_list checked_section(const fpk_scene *scene, fpk_plane plane, const fpk_query *query);

/* The same for a scene of one object, with no segments to free. */
contour_list section_summary(tracked_object object, fpk_plane plane, const fpk_query *query);

bool same_point(fpk_vec3 a, fpk_vec3 b);
fpk_plane plane_through(vec3l point, fpk_vec3 normal);

#endif
