#include "math/affine_inverse.h"

static double largest_entry(const vec3d columns[3]) {
    return fpki_max(fpki_max(vec3d_max_norm(columns[0]), vec3d_max_norm(columns[1])),
                    vec3d_max_norm(columns[2]));
}

/* Returns whether an axis lies almost in the plane of the other two. An axis that is merely short
 * is harmless, since the inverse's errors along it shrink with it. */
static bool is_flattened(const vec3d axes[3], const vec3d cofactors[3]) {
    const double det = fabs(vec3d_dot(axes[0], cofactors[0]));
    bool flattened = false;
    for (size_t i = 0; i < 3; i++) {
        flattened |= det <= FPKI_FLATTENED_THICKNESS * vec3d_max_norm(axes[i]) *
                                vec3d_max_norm(cofactors[i]);
    }
    return flattened;
}

/* The cofactor matrix of a rank-2 matrix maps the direction that is lost to the normal of the plane
 * that remains. Adding a small multiple of it makes the matrix invertible, and moves nothing within
 * that plane. */
bool fpki_affine_invert_near_singular(const fpki_affine *transform, fpki_inverse *inverse) {
    vec3d axes[3] = {vec3d_from(transform->axes[0]), vec3d_from(transform->axes[1]),
                     vec3d_from(transform->axes[2])};
    const vec3d cofactors[3] = {vec3d_cross(axes[1], axes[2]), vec3d_cross(axes[2], axes[0]),
                                vec3d_cross(axes[0], axes[1])};
    if (!is_flattened(axes, cofactors)) {
        return true;
    }
    const double size = largest_entry(axes);
    const double area = largest_entry(cofactors);
    if (area <= 0x1p-40 * size * size) {
        return false;
    }
    const double sign = vec3d_dot(axes[0], cofactors[0]) < 0 ? -1 : 1;
    for (size_t i = 0; i < 3; i++) {
        axes[i] =
            vec3d_add_scaled(axes[i], cofactors[i], sign * FPKI_FLATTENED_THICKNESS * size / area);
    }
    const vec3d4 rows = {f64x4_from((vec3d){axes[0].x, axes[1].x, axes[2].x}),
                         f64x4_from((vec3d){axes[0].y, axes[1].y, axes[2].y}),
                         f64x4_from((vec3d){axes[0].z, axes[1].z, axes[2].z})};
    return fpki_invert_rows(rows, inverse) != 0;
}
