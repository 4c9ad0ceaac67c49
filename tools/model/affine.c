#include "model/affine.h"

#include <math.h>

affine affine_multiply(const affine *outer, const affine *inner) {
    return (affine){affine_direction(outer, inner->x), affine_direction(outer, inner->y),
                    affine_direction(outer, inner->z), affine_point(outer, inner->translation)};
}

static double length_of(fpk_vec3d v) {
    return sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
}

double affine_scale(const affine *transform) {
    return fmax(length_of(transform->x), fmax(length_of(transform->y), length_of(transform->z)));
}

double vec3d_max_abs(fpk_vec3d v) {
    return fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z)));
}

model_aabb model_aabb_empty(void) {
    return (model_aabb){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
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
