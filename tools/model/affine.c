#include "model/affine.h"

#include <math.h>

affine affine_multiply(const affine *outer, const affine *inner) {
    return (affine){affine_direction(outer, inner->x), affine_direction(outer, inner->y),
                    affine_direction(outer, inner->z), affine_point(outer, inner->translation)};
}

static fpk_vec3d scaled(double scale, double x, double y, double z) {
    return (fpk_vec3d){scale * x, scale * y, scale * z};
}

affine affine_from_parts(const affine_parts *parts) {
    const double x = parts->rotation[0];
    const double y = parts->rotation[1];
    const double z = parts->rotation[2];
    const double w = parts->rotation[3];
    return (affine){
        scaled(parts->scale[0], 1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
        scaled(parts->scale[1], 2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
        scaled(parts->scale[2], 2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)),
        {parts->translation[0], parts->translation[1], parts->translation[2]}};
}

affine affine_from_matrix(const double *matrix) {
    return (affine){{matrix[0], matrix[1], matrix[2]},
                    {matrix[4], matrix[5], matrix[6]},
                    {matrix[8], matrix[9], matrix[10]},
                    {matrix[12], matrix[13], matrix[14]}};
}

void affine_add_scaled(affine *sum, double scale, const affine *term) {
    *sum =
        (affine){vec3d_add_scaled(sum->x, scale, term->x), vec3d_add_scaled(sum->y, scale, term->y),
                 vec3d_add_scaled(sum->z, scale, term->z),
                 vec3d_add_scaled(sum->translation, scale, term->translation)};
}

double affine_determinant(const affine *m) {
    return vec3d_dot(m->x, vec3d_cross(m->y, m->z));
}

static double length_of(fpk_vec3d v) {
    return sqrt(vec3d_dot(v, v));
}

double affine_scale(const affine *transform) {
    return fmax(length_of(transform->x), fmax(length_of(transform->y), length_of(transform->z)));
}

double vec3d_max_abs(fpk_vec3d v) {
    return fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z)));
}

fpk_vec3d vec3d_normalize(fpk_vec3d v) {
    const double length = length_of(v);
    return (fpk_vec3d){v.x / length, v.y / length, v.z / length};
}

model_aabb model_aabb_empty(void) {
    return (model_aabb){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
}

double model_aabb_size(model_aabb aabb) {
    return aabb.min.x > aabb.max.x ? 0 : vec3d_max_abs(vec3d_subtract(aabb.max, aabb.min));
}

double model_aabb_reach(model_aabb aabb) {
    return aabb.min.x > aabb.max.x ? 0 : fmax(vec3d_max_abs(aabb.min), vec3d_max_abs(aabb.max));
}

fpk_vec3d model_aabb_center(model_aabb aabb) {
    return vec3d_add_scaled(aabb.min, 0.5, vec3d_subtract(aabb.max, aabb.min));
}

static void grow_interval(double *min, double *max, double value) {
    *min = value < *min ? value : *min;
    *max = value > *max ? value : *max;
}

void model_aabb_grow(model_aabb *aabb, fpk_vec3d point) {
    if (isfinite(point.x + point.y + point.z)) {
        grow_interval(&aabb->min.x, &aabb->max.x, point.x);
        grow_interval(&aabb->min.y, &aabb->max.y, point.y);
        grow_interval(&aabb->min.z, &aabb->max.z, point.z);
    }
}
