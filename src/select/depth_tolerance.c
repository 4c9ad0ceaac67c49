#include "select/depth_tolerance.h"

/* A ray's own rounding needs this fraction of an orthographic distance. */
#define ORTHOGRAPHIC_TOLERANCE 0x1p-21

/* In perspective, the distance also stands for the size of the faces in view, whose rounding a line
 * on them must get past. An orthographic near plane can be anywhere, so there the view's size
 * stands for it. */
double fpki_visibility_tolerance(const fpki_select_context *context, double max_abs_coord,
                                 double distance) {
    const fpki_camera_frame *frame = &context->frame;
    double tolerance = FPKI_DEPTH_TOLERANCE * distance;
    if (!frame->perspective) {
        const double size = fpki_max(context->viewport.width * vec3d_length(frame->step_x),
                                     context->viewport.height * vec3d_length(frame->step_y));
        tolerance =
            fpki_min(tolerance, ORTHOGRAPHIC_TOLERANCE * distance + FPKI_DEPTH_TOLERANCE * size);
    }
    return tolerance + FPKI_COORDINATE_TOLERANCE * max_abs_coord;
}
