#include "shapes/affine.h"

static double largest_entry(const vec3d columns[3]) {
    return fpki_max(fpki_max(vec3d_max_norm(columns[0]), vec3d_max_norm(columns[1])),
                    vec3d_max_norm(columns[2]));
}

/* The cofactors of a matrix of rank 2 map the direction that it loses to the normal of the plane
 * that it keeps. A trace of them makes it invertible, and moves nothing within that plane. */
bool fpki_invert_flattened(const fpki_affine *transform, vec3d rows[3]) {
    vec3d axes[3] = {vec3d_from(transform->axes[0]), vec3d_from(transform->axes[1]),
                     vec3d_from(transform->axes[2])};
    const vec3d cofactors[3] = {vec3d_cross(axes[1], axes[2]), vec3d_cross(axes[2], axes[0]),
                                vec3d_cross(axes[0], axes[1])};
    const double size = largest_entry(axes);
    const double area = largest_entry(cofactors);
    if (area <= 0x1p-40 * size * size) {
        return false;
    }
    const double side = vec3d_dot(axes[0], cofactors[0]) < 0 ? -1 : 1;
    for (size_t i = 0; i < 3; i++) {
        axes[i] = vec3d_along(axes[i], cofactors[i], side * FPKI_FLAT_THICKNESS * size / area);
    }
    return fpki_invert_axes(axes[0], axes[1], axes[2], 0, rows);
}
