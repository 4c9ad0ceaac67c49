/* The library's AABB type, fpk_box, with cglm's vectors. */
#ifndef FASTPICK_TOOLS_AABB_H
#define FASTPICK_TOOLS_AABB_H

#include "support/vector.h"

#ifdef __cplusplus
extern "C" {
#endif

fpk_box aabb_empty(void);
bool aabb_is_empty(fpk_box aabb);
/* A point that is not finite leaves the AABB as it is. */
fpk_box aabb_grow(fpk_box aabb, fpk_vec3 point);
vec3s aabb_center(fpk_box aabb);
float aabb_diagonal(fpk_box aabb);
/* Bits 0, 1 and 2 of `corner` choose the maximum on x, y and z. */
vec3s aabb_corner(fpk_box aabb, unsigned corner);

#ifdef __cplusplus
}
#endif
#endif
