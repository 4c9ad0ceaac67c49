#include "support/vector.h"

#include <math.h>

static double length_f64(vec3s v) {
    return sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
}

float vec3_length(vec3s v) {
    return (float)length_f64(v);
}

vec3s vec3_normalize(vec3s v) {
    const double length = length_f64(v);
    if (length == 0) {
        return v;
    }
    return (vec3s){{(float)(v.x / length), (float)(v.y / length), (float)(v.z / length)}};
}
