#include "model/precision.h"

/* From here on floats are 0.002 apart, which in metres is too coarse to build or measure by. */
#define FAR_COORDINATE 16384.0

/* From here on they are 0.03 apart. Map coordinates get there, and a building in mm does not. */
#define COARSE_COORDINATE 262144.0

/* A reach of so many sizes wastes 4, 12 and 16 of a float's 24 bits. */
#define WASTES_SOME_BITS 16.0
#define WASTES_HALF_THE_BITS 4096.0
#define WASTES_MOST_BITS 65536.0

/* This holds in any unit, such as degrees of longitude. */
bool floats_blur_model(double reach, double size) {
    return size > 0 && reach > WASTES_HALF_THE_BITS * size;
}

/* One mesh may hold two distant sites, and then only its edges show how fine it is. */
bool floats_blur_instance(double reach, double size, double longest_edge) {
    return reach > COARSE_COORDINATE &&
           (reach > WASTES_SOME_BITS * size || reach > WASTES_MOST_BITS * longest_edge);
}

bool instance_is_far_from_zero(double reach, double size) {
    return reach > FAR_COORDINATE && reach > WASTES_SOME_BITS * size;
}

bool is_far_from_zero(double reach, double size) {
    return floats_blur_model(reach, size) || instance_is_far_from_zero(reach, size);
}
