#include "spatial/tube.h"

void fpki_tube_make(fpki_segment segment, double radius, const fpki_affine_f64 *transform,
                    fpki_tube *tube) {
    const vec3d vector = fpki_segment_vector(segment);
    const vec3d along = vec3d_dot(vector, vector) > 0 ? vec3d_normalize(vector) : (vec3d){1, 0, 0};
    const vec3d across = vec3d_normalize(vec3d_perpendicular(along));
    const vec3d axes[3] = {across, vec3d_cross(along, across), along};
    for (size_t i = 0; i < FPKI_TUBE_PLANES; i++) {
        const vec3d inwards = vec3d_scale(axes[i / 2], i % 2 == 0 ? 1 : -1);
        const plane3d plane = {inwards,
                               radius - vec3d_dot(inwards, i % 2 == 0 ? segment.a : segment.b)};
        tube->planes[i] =
            fpki_cull_plane_make(transform != NULL ? fpki_plane_to_local(transform, plane) : plane);
    }
}
