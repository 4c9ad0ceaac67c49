/* Float vectors, for making inputs. */
#ifndef SUPPORT_VEC_H
#define SUPPORT_VEC_H

#include <fastpick/types.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline fpk_vec3 vec(float x, float y, float z) {
    return (fpk_vec3){x, y, z};
}

static inline fpk_vec3 vec_add(fpk_vec3 a, fpk_vec3 b) {
    return vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline fpk_vec3 vec_sub(fpk_vec3 a, fpk_vec3 b) {
    return vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline fpk_vec3 vec_scale(fpk_vec3 a, float factor) {
    return vec(a.x * factor, a.y * factor, a.z * factor);
}

static inline float vec_axis(fpk_vec3 a, size_t axis) {
    const float parts[3] = {a.x, a.y, a.z};
    return parts[axis];
}

/* Reaches `target` at t = 1. */
static inline fpk_ray ray_towards(fpk_vec3 origin, fpk_vec3 target) {
    return fpk_ray_make(origin, vec_sub(target, origin));
}

static inline fpk_ray ray_down(float x, float y, float z) {
    return fpk_ray_make(vec(x, y, z), vec(0, 0, -1));
}

#endif
