/* Vectors of long double: more bits than the library's double, and a range that no product of a
 * few floats can leave. */
#ifndef SUPPORT_WIDE_H
#define SUPPORT_WIDE_H

#include <fastpick/types.h>

#include <math.h>

typedef long double real;

typedef struct wide {
    real x, y, z;
} wide;

static inline wide widen(fpk_vec3 a) {
    return (wide){a.x, a.y, a.z};
}

static inline fpk_vec3 narrow(wide a) {
    return (fpk_vec3){(float)a.x, (float)a.y, (float)a.z};
}

static inline wide wide_add(wide a, wide b) {
    return (wide){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline wide wide_sub(wide a, wide b) {
    return (wide){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline wide wide_scale(wide a, real factor) {
    return (wide){a.x * factor, a.y * factor, a.z * factor};
}

/* origin + t * direction */
static inline wide wide_along(wide origin, wide direction, real t) {
    return wide_add(origin, wide_scale(direction, t));
}

static inline real wide_dot(wide a, wide b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline wide wide_cross(wide a, wide b) {
    return (wide){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline real wide_length(wide a) {
    return sqrtl(wide_dot(a, a));
}

static inline real wide_distance(wide a, wide b) {
    return wide_length(wide_sub(a, b));
}

static inline wide wide_unit(wide a) {
    return wide_scale(a, 1 / wide_length(a));
}

#endif
