/* The box around a segment, as six planes, which cull in any object's local space. */
#ifndef FPK_SPATIAL_TUBE_H
#define FPK_SPATIAL_TUBE_H

#include "bvh/cull_plane.h"
#include "geometry/segment.h"
#include "math/affine.h"

enum { FPKI_TUBE_PLANES = 6 };

typedef struct fpki_tube {
    fpki_cull_plane planes[FPKI_TUBE_PLANES];
} fpki_tube;

/* The planes of a tube with no radius, in world space and with unit normals. */
typedef struct fpki_tube_axis {
    plane3d planes[FPKI_TUBE_PLANES];
} fpki_tube_axis;

/* The segment may be a point. */
fpki_tube_axis fpki_tube_axis_make(fpki_segment segment);

/* Bounds all within `radius` of the axis. The tube is in the space that `transform` takes to the
 * world, unless that is NULL. */
void fpki_tube_make(const fpki_tube_axis *axis, double radius, const fpki_affine_f64 *transform,
                    fpki_tube *tube);

/* Returns the lanes whose AABBs may reach into the tube. */
FPKI_INLINE uint32_t fpki_tube_test(const fpki_tube *tube, const fpki_bvh_node *node,
                                    uint32_t lanes) {
    for (size_t i = 0; i < FPKI_TUBE_PLANES && lanes != 0; i += 2) {
        lanes &= ~f32x8_negative_lanes(f32x8_min(fpki_cull_plane_max(&tube->planes[i], node),
                                                 fpki_cull_plane_max(&tube->planes[i + 1], node)));
    }
    return lanes;
}

#endif
