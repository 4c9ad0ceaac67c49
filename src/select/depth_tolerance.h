/* How far behind a surface a point may be, and still count as lying on it. */
#ifndef FPK_SELECT_DEPTH_TOLERANCE_H
#define FPK_SELECT_DEPTH_TOLERANCE_H

#include "select/context.h"

/* The tolerance is these fractions of the point's distance and of its object's largest coordinate.
 * They cover the rounding of a ray, and of a line that lies on a face. */
#define FPKI_DEPTH_TOLERANCE 0x1p-17
#define FPKI_COORDINATE_TOLERANCE 0x1p-22

/* A bound on a camera ray's error, as a fraction of the coordinates along it. */
#define FPKI_RAY_ROUNDING 0x1p-20

/* Returns the tolerance in world units. `max_abs_coord` is that of the point's object, and
 * `distance` is its t. */
double fpki_visibility_tolerance(const fpki_select_context *context, double max_abs_coord,
                                 double distance);

/* Returns the most that a style's bias takes off the near plane's value at a point. */
FPKI_INLINE double fpki_max_depth_bias(const fpki_camera_frame *frame, fpki_draw_style style) {
    return style.depth_bias > 0 ? style.depth_bias * vec3d_length(frame->near_plane.normal) : 0;
}

#endif
