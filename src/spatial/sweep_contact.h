/* Decides whether one convex obstacle stops a moving probe.
 *
 * A probe that was moved to its last contact is in touch only to within the rounding of its
 * position, and may be sunk by that much. So an obstacle counts only if the probe would go deeper
 * into it than that. This is what lets a probe slide over the seams of a floor, between two walls,
 * or away from either. */
#ifndef FPK_SPATIAL_SWEEP_CONTACT_H
#define FPK_SPATIAL_SWEEP_CONTACT_H

#include "core/isa.h"
#include "geometry/gjk.h"
#include "spatial/probe.h"

#define fpki_moving_probe_make FPKI_PER_ISA(fpki_moving_probe_make)
#define fpki_find_first_touch FPKI_PER_ISA(fpki_find_first_touch)
#define fpki_touch_stops_probe FPKI_PER_ISA(fpki_touch_stops_probe)

typedef struct fpki_moving_probe {
    const fpki_probe *probe;
    vec3d motion;
    double speed;
    vec3d center;  /* at t = 0 */
    double extent; /* no point of it is farther from the centre on any axis */
    /* The time that is reported is earlier than the true one by this, and by a part of itself, so
     * that the caller's rounding leaves the probe on the side that it came from. */
    double time_margin;
    double t_max; /* 1 and that margin, so that short steps cannot use the margin up */
} fpki_moving_probe;

void fpki_moving_probe_make(const fpki_probe *probe, vec3d motion, fpki_moving_probe *moving);

/* This part of the time covers the rounding of t, and of the caller's t * motion. */
#define FPKI_RELATIVE_TIME_MARGIN 0x1p-22

FPKI_INLINE float fpki_reported_time(const fpki_moving_probe *moving, double t) {
    return (float)fpki_min(fpki_max(t * (1 - FPKI_RELATIVE_TIME_MARGIN) - moving->time_margin, 0),
                           1);
}

typedef struct fpki_obstacle {
    fpki_convex_set set;
    /* The normals of its flat faces, of any length but 0: a triangle's front, or three of a box. */
    vec3d face_axes[3];
    uint32_t face_axis_count;
} fpki_obstacle;

/* Finds the first touch up to `t_max`, unless the probe only slides along a face or leaves it. */
bool fpki_find_first_touch(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                           double t_max, fpki_contact *touch);

/* Returns false if that touch only grazes. Otherwise it settles the normal, which stays zero only
 * if the probe starts sunk into something that is not a triangle. */
bool fpki_touch_stops_probe(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                            fpki_contact *touch);

#endif
