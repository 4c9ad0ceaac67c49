#include "support/matrix.h"

#include <math.h>

fpk_vec3 vec3_add(fpk_vec3 a, fpk_vec3 b) {
    return (fpk_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

fpk_vec3 vec3_subtract(fpk_vec3 a, fpk_vec3 b) {
    return (fpk_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

fpk_vec3 vec3_scale(fpk_vec3 v, float factor) {
    return (fpk_vec3){v.x * factor, v.y * factor, v.z * factor};
}

fpk_vec3 vec3_cross(fpk_vec3 a, fpk_vec3 b) {
    return (fpk_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

float vec3_dot(fpk_vec3 a, fpk_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static double wide_length(fpk_vec3 v) {
    return sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
}

float vec3_length(fpk_vec3 v) {
    return (float)wide_length(v);
}

fpk_vec3 vec3_normalize(fpk_vec3 v) {
    const double length = wide_length(v);
    if (length == 0) {
        return v;
    }
    return (fpk_vec3){(float)(v.x / length), (float)(v.y / length), (float)(v.z / length)};
}

bool vec3_is_finite(fpk_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

fpk_box box_empty(void) {
    return (fpk_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

bool box_is_empty(fpk_box box) {
    return box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z;
}

static void widen(float *low, float *high, float value) {
    *low = value < *low ? value : *low;
    *high = value > *high ? value : *high;
}

fpk_box box_grow(fpk_box box, fpk_vec3 point) {
    if (vec3_is_finite(point)) {
        widen(&box.min.x, &box.max.x, point.x);
        widen(&box.min.y, &box.max.y, point.y);
        widen(&box.min.z, &box.max.z, point.z);
    }
    return box;
}

fpk_vec3 box_center(fpk_box box) {
    return vec3_add(vec3_scale(box.min, 0.5F), vec3_scale(box.max, 0.5F));
}

fpk_vec3 box_corner(fpk_box box, unsigned corner) {
    return (fpk_vec3){(corner & 1U) ? box.max.x : box.min.x, (corner & 2U) ? box.max.y : box.min.y,
                      (corner & 4U) ? box.max.z : box.min.z};
}

mat4 mat4_identity(void) {
    return mat4_scaling((fpk_vec3){1, 1, 1});
}

mat4 mat4_translation(fpk_vec3 offset) {
    return (mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, offset.x, offset.y, offset.z, 1}};
}

mat4 mat4_scaling(fpk_vec3 factors) {
    return (mat4){{[0] = factors.x, [5] = factors.y, [10] = factors.z, [15] = 1}};
}

/* Rodrigues' formula. */
mat4 mat4_rotation(fpk_vec3 axis, float radians) {
    const fpk_vec3 unit = vec3_normalize(axis);
    const float cosine = cosf(radians);
    const fpk_vec3 sine = vec3_scale(unit, sinf(radians));
    const fpk_vec3 rest = vec3_scale(unit, 1 - cosine);
    return (mat4){{
        rest.x * unit.x + cosine, rest.x * unit.y + sine.z, rest.x * unit.z - sine.y, 0, //
        rest.y * unit.x - sine.z, rest.y * unit.y + cosine, rest.y * unit.z + sine.x, 0, //
        rest.z * unit.x + sine.y, rest.z * unit.y - sine.x, rest.z * unit.z + cosine, 0, //
        0, 0, 0, 1,                                                                      //
    }};
}

mat4 mat4_multiply(mat4 a, mat4 b) {
    mat4 product = {{0}};
    for (size_t column = 0; column < 4; column++) {
        for (size_t row = 0; row < 4; row++) {
            for (size_t k = 0; k < 4; k++) {
                product.m[column * 4 + row] += a.m[k * 4 + row] * b.m[column * 4 + k];
            }
        }
    }
    return product;
}

fpk_vec3 mat4_transform_point(const mat4 *matrix, fpk_vec3 point) {
    const fpk_vec3 offset = {matrix->m[12], matrix->m[13], matrix->m[14]};
    return vec3_add(mat4_transform_direction(matrix, point), offset);
}

fpk_vec3 mat4_transform_direction(const mat4 *matrix, fpk_vec3 direction) {
    const float *m = matrix->m;
    return (fpk_vec3){m[0] * direction.x + m[4] * direction.y + m[8] * direction.z,
                      m[1] * direction.x + m[5] * direction.y + m[9] * direction.z,
                      m[2] * direction.x + m[6] * direction.y + m[10] * direction.z};
}
