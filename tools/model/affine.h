/* Affine transforms and AABBs in double, which cglm lacks and map coordinates need. */
#ifndef FASTPICK_TOOLS_MODEL_AFFINE_H
#define FASTPICK_TOOLS_MODEL_AFFINE_H

#include "model/model.h"

typedef struct affine {
    fpk_vec3d x, y, z; /* where the axes go */
    fpk_vec3d translation;
} affine;

#define AFFINE_IDENTITY ((affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

/* Scale, then rotation by a quaternion (x, y, z, w), then translation. */
typedef struct affine_parts {
    double translation[3], rotation[4], scale[3];
} affine_parts;

#define AFFINE_IDENTITY_PARTS ((affine_parts){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

static inline fpk_vec3d vec3d_from_float(fpk_vec3 v) {
    return (fpk_vec3d){v.x, v.y, v.z};
}

static inline fpk_vec3 vec3d_to_float(fpk_vec3d v) {
    return (fpk_vec3){(float)v.x, (float)v.y, (float)v.z};
}

/* a + scale * b */
static inline fpk_vec3d vec3d_add_scaled(fpk_vec3d a, double scale, fpk_vec3d b) {
    return (fpk_vec3d){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}

static inline fpk_vec3d vec3d_subtract(fpk_vec3d a, fpk_vec3d b) {
    return vec3d_add_scaled(a, -1, b);
}

static inline double vec3d_dot(fpk_vec3d a, fpk_vec3d b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline fpk_vec3d vec3d_cross(fpk_vec3d a, fpk_vec3d b) {
    return (fpk_vec3d){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline fpk_vec3d affine_direction(const affine *transform, fpk_vec3d v) {
    const fpk_vec3d along_x = vec3d_add_scaled((fpk_vec3d){0}, v.x, transform->x);
    return vec3d_add_scaled(vec3d_add_scaled(along_x, v.y, transform->y), v.z, transform->z);
}

static inline fpk_vec3d affine_point(const affine *transform, fpk_vec3d point) {
    return vec3d_add_scaled(transform->translation, 1, affine_direction(transform, point));
}

affine affine_from_parts(const affine_parts *parts);

/* From 16 numbers, column by column. */
affine affine_from_matrix(const double *matrix);

/* Adds scale * term to each number of the sum. */
void affine_add_scaled(affine *sum, double scale, const affine *term);

double affine_determinant(const affine *m);

/* The result applies `inner` first. */
affine affine_multiply(const affine *outer, const affine *inner);

/* The most that it stretches an axis by. */
double affine_scale(const affine *transform);

double vec3d_max_abs(fpk_vec3d v);
fpk_vec3d vec3d_normalize(fpk_vec3d v);

model_aabb model_aabb_empty(void);

/* Its longest side and its largest coordinate; both are 0 if it is empty. */
double model_aabb_size(model_aabb aabb);
double model_aabb_reach(model_aabb aabb);

fpk_vec3d model_aabb_center(model_aabb aabb);

/* A point that is not finite leaves the AABB as it is. */
void model_aabb_grow(model_aabb *aabb, fpk_vec3d point);

#endif
