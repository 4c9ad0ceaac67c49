/* Decides for a batch of points what fpki_is_point_hidden would for each, with an irregular
 * z-buffer (Johnson et al. 2005): the points are binned on the screen, the occluders are traversed
 * once from front to back, and each is tested only against the points behind it.
 *
 * Floats decide only what is certain. The other points are left to their rays, and so are those
 * behind what is not drawn: a round shape, a cap, an overlay, or what `accept` is asked about. */
#ifndef FPK_SELECT_POINT_OCCLUSION_H
#define FPK_SELECT_POINT_OCCLUSION_H

#include "core/isa.h"
#include "select/point_batch.h"
#include "select/visible_view.h"

typedef struct fpki_point_occlusion_kernels {
    /* Sets the batch's verdicts. Its points are in the camera's frustum. */
    void (*test_points)(const fpki_pixel_view *view, const fpki_instance *instance,
                        fpki_point_batch *batch);
} fpki_point_occlusion_kernels;

extern const fpki_point_occlusion_kernels FPKI_EACH_ISA(fpki_point_occlusion_kernels);

#endif
