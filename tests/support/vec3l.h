/* Vectors of long double (the suffix is that of sqrtl): more bits than the library's double, and a
 * range that no product of a few floats can leave. */
#ifndef SUPPORT_VEC3L_H
#define SUPPORT_VEC3L_H

#include <fastpick/types.h>

#include <math.h>

typedef long double real;

typedef struct vec3l {
    real x, y, z;
} vec3l;

static inline vec3l to_vec3l(fpk_vec3 a) {
    return (vec3l){a.x, a.y, a.z};
}

static inline fpk_vec3 to_vec3(vec3l a) {
    return (fpk_vec3){(float)a.x, (float)a.y, (float)a.z};
}

static inline vec3l vec3l_add(vec3l a, vec3l b) {
    return (vec3l){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3l vec3l_sub(vec3l a, vec3l b) {
    return (vec3l){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3l vec3l_scale(vec3l a, real factor) {
    return (vec3l){a.x * factor, a.y * factor, a.z * factor};
}

/* origin + t * direction */
static inline vec3l vec3l_along(vec3l origin, vec3l direction, real t) {
    return vec3l_add(origin, vec3l_scale(direction, t));
}

static inline real vec3l_dot(vec3l a, vec3l b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3l vec3l_cross(vec3l a, vec3l b) {
    return (vec3l){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline real vec3l_length(vec3l a) {
    return sqrtl(vec3l_dot(a, a));
}

static inline real vec3l_distance(vec3l a, vec3l b) {
    return vec3l_length(vec3l_sub(a, b));
}

static inline vec3l vec3l_unit(vec3l a) {
    return vec3l_scale(a, 1 / vec3l_length(a));
}

#endif
