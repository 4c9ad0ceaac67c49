#include "spatial/tube.h"

fpki_tube_axis fpki_tube_axis_make(fpki_segment segment) {
    const vec3d vector = fpki_segment_vector(segment);
    const vec3d along = vec3d_dot(vector, vector) > 0 ? vec3d_normalize(vector) : (vec3d){1, 0, 0};
    const vec3d across = vec3d_normalize(vec3d_perpendicular(along));
    const vec3d axes[3] = {across, vec3d_cross(along, across), along};
    fpki_tube_axis axis;
    for (size_t i = 0; i < 3; i++) {
        axis.planes[2 * i] = (plane3d){axes[i], -vec3d_dot(axes[i], segment.a)};
        axis.planes[2 * i + 1] = (plane3d){vec3d_scale(axes[i], -1), vec3d_dot(axes[i], segment.b)};
    }
    return axis;
}

void fpki_tube_make(const fpki_tube_axis *axis, double radius, const fpki_affine_f64 *transform,
                    fpki_tube *tube) {
    for (size_t i = 0; i < FPKI_TUBE_PLANES; i++) {
        const plane3d plane = {axis->planes[i].normal, axis->planes[i].offset + radius};
        tube->planes[i] = transform != NULL
                              ? fpki_cull_plane_make(fpki_plane_to_local(transform, plane))
                              : fpki_cull_plane_scaled(plane, 1);
    }
}
