/* An object's transform, and the way back from the world into the object's space. */
#ifndef FPK_SHAPES_AFFINE_H
#define FPK_SHAPES_AFFINE_H

#include "shapes/crossing.h"

typedef struct fpki_affine {
    fpk_vec3 axes[3]; /* where the object's x, y and z go */
    fpk_vec3 translation;
} fpki_affine;

/* It is worked out in double for each ray that needs it: that is cheaper than the cache line that
 * would store it, and a move need not update it. */
typedef struct fpki_inverse {
    vec3d rows[3];
    vec3d translation; /* the object's, taken off first */
} fpki_inverse;

/* A flattened object has no inverse, so it is given this thickness, as a share of its matrix's
 * largest entry: too little for a float to show. */
#define FPKI_FLAT_THICKNESS 0x1p-30

FPKI_INLINE vec3d fpki_affine_direction(const fpki_affine *transform, vec3d v) {
    const vec3d x = vec3d_scale(vec3d_from(transform->axes[0]), v.x);
    const vec3d xy = vec3d_along(x, vec3d_from(transform->axes[1]), v.y);
    return vec3d_along(xy, vec3d_from(transform->axes[2]), v.z);
}

FPKI_INLINE vec3d fpki_affine_point(const fpki_affine *transform, vec3d point) {
    return vec3d_add(fpki_affine_direction(transform, point), vec3d_from(transform->translation));
}

/* False if the determinant is lost in its own rounding. */
FPKI_INLINE bool fpki_invert_axes(vec3d x, vec3d y, vec3d z, double least_share, vec3d rows[3]) {
    const vec3d yz = vec3d_cross(y, z);
    const double det = vec3d_dot(x, yz);
    const double scale = 1.0 / det;
    rows[0] = vec3d_scale(yz, scale);
    rows[1] = vec3d_scale(vec3d_cross(z, x), scale);
    rows[2] = vec3d_scale(vec3d_cross(x, y), scale);
    return fabs(det) > least_share * vec3d_dot(vec3d_abs(x), vec3d_abs(yz));
}

bool fpki_invert_flattened(const fpki_affine *transform, vec3d rows[3]);

/* False if the transform collapses objects to a line or a point. */
FPKI_INLINE bool fpki_affine_invert(const fpki_affine *transform, fpki_inverse *inverse) {
    inverse->translation = vec3d_from(transform->translation);
    return fpki_invert_axes(vec3d_from(transform->axes[0]), vec3d_from(transform->axes[1]),
                            vec3d_from(transform->axes[2]), FPKI_FLAT_THICKNESS, inverse->rows) ||
           fpki_invert_flattened(transform, inverse->rows);
}

FPKI_INLINE vec3d fpki_inverse_direction(const fpki_inverse *inverse, vec3d v) {
    return (vec3d){vec3d_dot(inverse->rows[0], v), vec3d_dot(inverse->rows[1], v),
                   vec3d_dot(inverse->rows[2], v)};
}

FPKI_INLINE fpki_local_ray fpki_inverse_ray(const fpki_inverse *inverse, const fpk_ray *ray) {
    const vec3d origin = vec3d_sub(vec3d_from(ray->origin), inverse->translation);
    return (fpki_local_ray){fpki_inverse_direction(inverse, origin),
                            fpki_inverse_direction(inverse, vec3d_from(ray->direction))};
}

/* An object-space normal in the world, by the inverse transpose; not of unit length. */
FPKI_INLINE vec3d fpki_inverse_normal(const fpki_inverse *inverse, vec3d normal) {
    const vec3d x = vec3d_scale(inverse->rows[0], normal.x);
    return vec3d_along(vec3d_along(x, inverse->rows[1], normal.y), inverse->rows[2], normal.z);
}

#endif
