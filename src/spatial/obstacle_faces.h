/* What the planes of an obstacle's flat faces say about a moving probe. They are exact, where a
 * cast's normal is not, and they are the same on both sides of a seam. */
#ifndef FPK_SPATIAL_OBSTACLE_FACES_H
#define FPK_SPATIAL_OBSTACLE_FACES_H

#include "spatial/moving_probe.h"

typedef struct fpki_obstacle {
    fpki_convex_set set;
    /* The normals of its flat faces, of any length but 0: a triangle's front, or three of a box. */
    vec3d face_axes[3];
    uint32_t face_axis_count;
} fpki_obstacle;

/* Returns whether the probe slides along a face's plane, leaves it, or does not reach it. */
bool fpki_stays_clear_of_a_face(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                                double t_max);

/* A probe that goes down beside a seam grazes one face and then meets the edge of the next, whose
 * normal would throw it up. So a face that it rests on up to the touch gives the normal instead. */
bool fpki_find_resting_normal(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                              fpki_contact *touch);

/* A face's own normal is exact, so that a slide along it is. It also stands in for a probe that is
 * sunk into a triangle. */
vec3d fpki_snap_to_face(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                        vec3d normal);

/* As fpki_find_resting_normal, for a thin probe, which rests above a face and not in it. */
vec3d fpki_thin_probe_normal(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                             const fpki_contact *touch);

#endif
