/* The inverse of an affine transform, in double, which takes world space to local space. */
#ifndef FPK_MATH_AFFINE_INVERSE_H
#define FPK_MATH_AFFINE_INVERSE_H

#include "math/affine.h"
#include "math/simd_f64.h"

typedef struct fpki_inverse {
    double columns[3][4];  /* of the inverse of the 3x3 part */
    double translation[4]; /* of the forward transform; it is subtracted first */
} fpki_inverse;

/* A transform that flattens an object has no inverse, so it is given this thickness, relative to
 * its largest entry. A thinner one would put local ray origins too far away for AABBs to cull. */
#define FPKI_FLATTENED_THICKNESS 0x1p-30

/* Inverts the 3x3 matrix that has these rows, by cofactors, and returns its determinant. */
FPKI_INLINE double fpki_invert_rows(vec3d4 rows, fpki_inverse *inverse) {
    const vec3d4 cofactors = vec3d4_cofactors(rows);
    const double det = f64x4_x(vec3d4_dot(rows, cofactors));
    const f64x4 scale = f64x4_splat(1 / det);
    f64x4_store(inverse->columns[0], f64x4_mul(cofactors.x, scale));
    f64x4_store(inverse->columns[1], f64x4_mul(cofactors.y, scale));
    f64x4_store(inverse->columns[2], f64x4_mul(cofactors.z, scale));
    return det;
}

/* The slow path of fpki_affine_invert, for a small determinant. It keeps *inverse if that is
 * accurate, and else replaces it with the inverse of a thickened transform. */
bool fpki_affine_invert_near_singular(const fpki_affine *transform, fpki_inverse *inverse);

/* Inverts a diagonal matrix to the same bits as fpki_invert_rows, and returns its determinant. */
FPKI_INLINE double fpki_invert_diagonal(vec3d scale, fpki_inverse *inverse) {
    const double det = scale.x * (scale.y * scale.z);
    const double factor = 1 / det;
    f64x4_store(inverse->columns[0], f64x4_from((vec3d){scale.y * scale.z * factor, 0, 0}));
    f64x4_store(inverse->columns[1], f64x4_from((vec3d){0, scale.z * scale.x * factor, 0}));
    f64x4_store(inverse->columns[2], f64x4_from((vec3d){0, 0, scale.x * scale.y * factor}));
    return det;
}

/* Returns false if the transform collapses objects to a line or a point. One with no rotation, as
 * most spheres and boxes have, takes a shorter way. */
FPKI_INLINE bool fpki_affine_invert(const fpki_affine *transform, fpki_inverse *inverse) {
    enum { OFF_DIAGONAL = 0xEE, ALL = 0xFF };
    static const float identity[8] = {1, 0, 0, 0, 1, 0, 0, 0};
    const fpk_vec3 *axes = transform->axes;
    const uint32_t as_identity = f32x8_eq(f32x8_load(transform), f32x8_load(identity));
    f64x4_store(inverse->translation, f64x4_widen(f32x4_load3(&transform->translation)));
    if (as_identity == ALL && axes[2].z == 1) {
        (void)fpki_invert_diagonal((vec3d){1, 1, 1}, inverse);
        return true;
    }
    f32x4 rows[4] = {f32x4_load(&axes[0]), f32x4_load(&axes[1]), f32x4_load(&axes[2]),
                     f32x4_splat(0)};
    const double size = f32x4_x(f32x4_max3(
        f32x4_max(f32x4_max(f32x4_abs(rows[0]), f32x4_abs(rows[1])), f32x4_abs(rows[2]))));
    double det = 0;
    if ((as_identity & OFF_DIAGONAL) == OFF_DIAGONAL) {
        det = fpki_invert_diagonal((vec3d){axes[0].x, axes[1].y, axes[2].z}, inverse);
    } else {
        f32x4_transpose(rows);
        det = fpki_invert_rows(
            (vec3d4){f64x4_widen(rows[0]), f64x4_widen(rows[1]), f64x4_widen(rows[2])}, inverse);
    }
    return !FPKI_UNLIKELY(fabs(det) <= 16 * FPKI_FLATTENED_THICKNESS * size * size * size) ||
           fpki_affine_invert_near_singular(transform, inverse);
}

FPKI_INLINE f64x4 fpki_vector_to_local(const fpki_inverse *inverse, f64x4 world) {
    const vec3d4 columns = {f64x4_load(inverse->columns[0]), f64x4_load(inverse->columns[1]),
                            f64x4_load(inverse->columns[2])};
    return vec3d4_dot(columns, vec3d4_broadcast(world));
}

/* Takes a homogeneous point: with a weight of 1 it is a position, and with 0 a direction. */
FPKI_INLINE vec3d fpki_point_to_local(const fpki_inverse *inverse, vec3d world, double weight) {
    const vec3d translation = f64x4_xyz(f64x4_load(inverse->translation));
    const vec3d offset = vec3d_add_scaled(world, translation, -weight);
    return f64x4_xyz(fpki_vector_to_local(inverse, f64x4_from(offset)));
}

FPKI_INLINE vec3d fpki_inverse_column(const fpki_inverse *inverse, size_t i) {
    return (vec3d){inverse->columns[i][0], inverse->columns[i][1], inverse->columns[i][2]};
}

/* Returns the sum of the rows' max norms, which bounds how much the inverse magnifies an error. */
FPKI_INLINE double fpki_inverse_norm(const fpki_inverse *inverse) {
    double sum = 0;
    for (size_t row = 0; row < 3; row++) {
        sum += vec3d_max_norm(
            (vec3d){inverse->columns[0][row], inverse->columns[1][row], inverse->columns[2][row]});
    }
    return sum;
}

/* Normals transform by the inverse transpose. The result is not normalised. */
FPKI_INLINE vec3d fpki_normal_to_world(const fpki_inverse *inverse, vec3d normal) {
    return (vec3d){vec3d_dot(fpki_inverse_column(inverse, 0), normal),
                   vec3d_dot(fpki_inverse_column(inverse, 1), normal),
                   vec3d_dot(fpki_inverse_column(inverse, 2), normal)};
}

#endif
