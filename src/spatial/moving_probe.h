/* A probe and its motion, with the tolerances that follow from the caller's moving it in floats.
 *
 * Each move rounds the probe's position, and on a slope those errors add up. So a probe that has
 * drifted too deep must rise: any other motion is stopped, with a normal that lifts it. A thick
 * probe has room for that inside its surface. A thin one is given a margin around it instead. */
#ifndef FPK_SPATIAL_MOVING_PROBE_H
#define FPK_SPATIAL_MOVING_PROBE_H

#include "geometry/gjk.h"
#include "spatial/probe.h"

/* A probe that is deeper in an obstacle than this many resting depths is sunk, and cannot leave. */
enum { FPKI_SUNK_DEPTHS = 4 };

typedef struct fpki_moving_probe {
    const fpki_probe *probe;
    vec3d motion;
    double speed;
    vec3d center;           /* at t = 0 */
    double extent;          /* no point of it is farther from the centre on any axis */
    double short_step_time; /* in which it moves by 2^-16 of its coordinates; at most 1 */
    bool is_thin;
    /* Only a thin probe that starts in a surface may slide in a face's plane. Any other would slip
     * through the seam between two boxes. */
    bool starts_in_surface;
    double margin; /* how far a thin probe stays from obstacles; 0 for a thick one */
} fpki_moving_probe;

void fpki_moving_probe_make(const fpki_probe *probe, vec3d motion, fpki_moving_probe *moving);

/* Returns how deep the probe may rest in an obstacle along a unit direction, where it is at time t.
 * That is 16 to 32 units in the last place of its coordinates. */
FPKI_INLINE double fpki_resting_depth(const fpki_moving_probe *moving, vec3d direction, double t) {
    const vec3d coordinates =
        vec3d_add_scaled(vec3d_abs(moving->center), vec3d_abs(moving->motion), t);
    return 0x1p-19 * (vec3d_dot(vec3d_abs(direction), coordinates) + moving->extent);
}

/* Returns a step of twice the resting depth along one of the probe's own axes, so that one of the
 * three lifts it off a slope. It is zero if the probe is too thin that way to give up so much, as
 * it could then pass between two triangles. */
vec3d fpki_nudge_along(const fpki_moving_probe *moving, size_t axis, double t);

/* A step too short to sink the probe must count all the same, or many would add up. So the test for
 * a graze at time t takes this path, which goes on for the probe's extent and for many `depth`s. */
fpki_linear_path fpki_extended_path(const fpki_moving_probe *moving, double t, double depth);

/* Returns whether the motion ends no lower along a unit normal, however the caller rounds it. */
bool fpki_motion_rises(const fpki_moving_probe *moving, vec3d normal);

/* Returns whether the motion is at right angles to a unit normal, to within that rounding. */
bool fpki_motion_is_tangent(const fpki_moving_probe *moving, vec3d normal);

/* Tilts a unit normal against the motion, just so far that a slide along its plane rises. */
vec3d fpki_lifting_normal(const fpki_moving_probe *moving, vec3d normal);

#endif
