/* An object's transform, and the way back from the world into the object's space. */
#ifndef FPK_MATH_AFFINE_H
#define FPK_MATH_AFFINE_H

#include "geometry/intersection.h"

typedef struct fpki_affine {
    fpk_vec3 axes[3]; /* where the object's x, y and z go */
    fpk_vec3 translation;
} fpki_affine;

/* It is worked out in double for each ray that needs it: that is cheaper than the cache line that
 * would store it, and a move need not update it. */
typedef struct fpki_inverse {
    double columns[3][4];
    double translation[4]; /* the object's, taken off first */
} fpki_inverse;

/* A flattened object has no inverse, so it is given this thickness, as a share of its matrix's
 * largest entry. A thinner one would put rays' origins too far away for the boxes to cull. */
#define FPKI_FLATTENED_THICKNESS 0x1p-30

FPKI_INLINE vec3d fpki_affine_direction(const fpki_affine *transform, vec3d v) {
    const vec3d x = vec3d_scale(vec3d_from(transform->axes[0]), v.x);
    const vec3d xy = vec3d_add_scaled(x, vec3d_from(transform->axes[1]), v.y);
    return vec3d_add_scaled(xy, vec3d_from(transform->axes[2]), v.z);
}

FPKI_INLINE vec3d fpki_affine_point(const fpki_affine *transform, vec3d point) {
    return vec3d_add(fpki_affine_direction(transform, point), vec3d_from(transform->translation));
}

/* Takes the matrix's rows, and returns its determinant. */
FPKI_INLINE double fpki_invert_rows(vec3d4 rows, fpki_inverse *inverse) {
    const vec3d4 cofactors = vec3d4_cofactors(rows);
    const double det = f64x4_x(vec3d4_dot(rows, cofactors));
    const f64x4 scale = f64x4_splat(1 / det);
    f64x4_store(inverse->columns[0], f64x4_mul(cofactors.x, scale));
    f64x4_store(inverse->columns[1], f64x4_mul(cofactors.y, scale));
    f64x4_store(inverse->columns[2], f64x4_mul(cofactors.z, scale));
    return det;
}

/* Keeps the inverse if it is sound, and else replaces it with that of a thickened transform. */
bool fpki_affine_invert_near_singular(const fpki_affine *transform, fpki_inverse *inverse);

/* False if the transform collapses objects to a line or a point. */
FPKI_INLINE bool fpki_affine_invert(const fpki_affine *transform, fpki_inverse *inverse) {
    f32x4 rows[4] = {f32x4_load(transform), f32x4_load((const float *)transform + 3),
                     f32x4_load((const float *)transform + 6), f32x4_splat(0)};
    const double size = f32x4_x(f32x4_max3(
        f32x4_max(f32x4_max(f32x4_abs(rows[0]), f32x4_abs(rows[1])), f32x4_abs(rows[2]))));
    f32x4_transpose(rows);
    f64x4_store(inverse->translation, f64x4_widen(f32x4_load3(&transform->translation)));
    const double det = fpki_invert_rows(
        (vec3d4){f64x4_widen(rows[0]), f64x4_widen(rows[1]), f64x4_widen(rows[2])}, inverse);
    return !FPKI_UNLIKELY(fabs(det) <= 16 * FPKI_FLATTENED_THICKNESS * size * size * size) ||
           fpki_affine_invert_near_singular(transform, inverse);
}

FPKI_INLINE f64x4 fpki_inverse_vector(const fpki_inverse *inverse, f64x4 v) {
    const vec3d4 columns = {f64x4_load(inverse->columns[0]), f64x4_load(inverse->columns[1]),
                            f64x4_load(inverse->columns[2])};
    return vec3d4_dot(columns, vec3d4_broadcast(v));
}

FPKI_INLINE vec3d fpki_inverse_direction(const fpki_inverse *inverse, vec3d v) {
    return f64x4_xyz(fpki_inverse_vector(inverse, f64x4_from(v)));
}

FPKI_INLINE fpki_ray_f64 fpki_ray_to_local(const fpki_inverse *inverse, fpki_ray_f64 ray) {
    const f64x4 origin = f64x4_sub(ray.origin, f64x4_load(inverse->translation));
    return (fpki_ray_f64){fpki_inverse_vector(inverse, origin),
                          fpki_inverse_vector(inverse, ray.direction)};
}

FPKI_INLINE vec3d fpki_inverse_column(const fpki_inverse *inverse, size_t i) {
    return (vec3d){inverse->columns[i][0], inverse->columns[i][1], inverse->columns[i][2]};
}

/* The sum of the rows' max norms. */
FPKI_INLINE double fpki_inverse_norm(const fpki_inverse *inverse) {
    double sum = 0;
    for (size_t row = 0; row < 3; row++) {
        sum += vec3d_max_norm(
            (vec3d){inverse->columns[0][row], inverse->columns[1][row], inverse->columns[2][row]});
    }
    return sum;
}

/* An object-space normal in the world, by the inverse transpose; not of unit length. */
FPKI_INLINE vec3d fpki_inverse_normal(const fpki_inverse *inverse, vec3d normal) {
    return (vec3d){vec3d_dot(fpki_inverse_column(inverse, 0), normal),
                   vec3d_dot(fpki_inverse_column(inverse, 1), normal),
                   vec3d_dot(fpki_inverse_column(inverse, 2), normal)};
}

#endif
