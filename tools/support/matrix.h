/* Vectors, boxes and 4x4 matrices for the tools. */
#ifndef FASTPICK_TOOLS_MATRIX_H
#define FASTPICK_TOOLS_MATRIX_H

#include <fastpick/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RADIANS_PER_DEGREE 0.017453292519943295F

fpk_vec3 vec3_add(fpk_vec3 a, fpk_vec3 b);
fpk_vec3 vec3_subtract(fpk_vec3 a, fpk_vec3 b);
fpk_vec3 vec3_scale(fpk_vec3 v, float factor);
fpk_vec3 vec3_cross(fpk_vec3 a, fpk_vec3 b);
float vec3_dot(fpk_vec3 a, fpk_vec3 b);
/* These two work in double, so no length is too large or too small. Zero normalizes to zero. */
float vec3_length(fpk_vec3 v);
fpk_vec3 vec3_normalize(fpk_vec3 v);
bool vec3_is_finite(fpk_vec3 v);

/* A box that holds nothing, to grow from. */
fpk_box box_empty(void);
bool box_is_empty(fpk_box box);
/* A point that is not finite leaves the box as it is. */
fpk_box box_grow(fpk_box box, fpk_vec3 point);
fpk_vec3 box_center(fpk_box box);
/* Bits 0, 1 and 2 of `corner` choose the maximum on x, y and z. */
fpk_vec3 box_corner(fpk_box box, unsigned corner);

/* In fastpick's layout: columns in order, the translation in m[12], m[13], m[14]. */
typedef struct mat4 {
    float m[16];
} mat4;

mat4 mat4_identity(void);
mat4 mat4_translation(fpk_vec3 offset);
mat4 mat4_scaling(fpk_vec3 factors);
/* Counter-clockwise about an axis of any length. */
mat4 mat4_rotation(fpk_vec3 axis, float radians);
/* b first, then a. */
mat4 mat4_multiply(mat4 a, mat4 b);
/* For affine matrices. */
fpk_vec3 mat4_transform_point(const mat4 *matrix, fpk_vec3 point);
fpk_vec3 mat4_transform_direction(const mat4 *matrix, fpk_vec3 direction);

#ifdef __cplusplus
}
#endif
#endif
