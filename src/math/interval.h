/* A closed interval of doubles. */
#ifndef FPK_MATH_INTERVAL_H
#define FPK_MATH_INTERVAL_H

#include "math/vec3d.h"

/* The interval is empty if low > high. */
typedef struct fpki_interval {
    double low, high;
} fpki_interval;

#endif
