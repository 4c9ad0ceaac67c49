/* Decides whether one convex obstacle stops a moving probe.
 *
 * A probe that was moved to its last contact is in touch only to within the rounding of its
 * position, and may be sunk by that much. So an obstacle counts only if the probe would go deeper
 * into it than that. This is what lets a probe slide over the seams of a floor, between two walls,
 * or away from either. */
#ifndef FPK_SPATIAL_SWEEP_CONTACT_H
#define FPK_SPATIAL_SWEEP_CONTACT_H

#include "core/isa.h"
#include "spatial/obstacle_faces.h"

#define fpki_find_first_touch FPKI_PER_ISA(fpki_find_first_touch)
#define fpki_settle_touch FPKI_PER_ISA(fpki_settle_touch)

/* The time that is reported is earlier than the true one, by a part that covers the rounding of t
 * and of the caller's t * motion. It is 0 for a short step over a gap that floats cannot close:
 * only the rest of that step would be taken, again and again, and drive the probe into a wedge. */
FPKI_INLINE float fpki_reported_time(const fpki_moving_probe *moving, const fpki_contact *touch) {
    const double gap = -touch->t * vec3d_dot(touch->normal, moving->motion);
    const double spacing = 0x1p-23 * vec3d_dot(vec3d_abs(touch->normal), vec3d_abs(moving->center));
    return touch->t <= moving->short_step_time && gap <= spacing
               ? 0
               : (float)fpki_min(touch->t * (1 - 0x1p-22), 1);
}

/* Finds the first touch up to `t_max`, unless the probe only slides along a face or leaves it. */
bool fpki_find_first_touch(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                           double t_max, fpki_contact *touch);

typedef enum fpki_touch_effect {
    FPKI_TOUCH_GRAZES,
    FPKI_TOUCH_STOPS,
    FPKI_TOUCH_STOPS_AT_RIM /* they meet edge to edge, where very different normals fit */
} fpki_touch_effect;

/* Unless that touch only grazes, this settles its normal, and may put its time later. The normal
 * stays zero if the probe is sunk into something that is not a triangle, or if `starts_in_surface`
 * should be set. */
fpki_touch_effect fpki_settle_touch(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                                    fpki_contact *touch);

#endif
