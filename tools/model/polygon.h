/* Polygons in space, which need not be quite flat. A cut of one is count - 2 triangles, each as
 * three indices of its positions, that were clipped off it one by one. */
#ifndef FASTPICK_TOOLS_MODEL_POLYGON_H
#define FASTPICK_TOOLS_MODEL_POLYGON_H

#include "model/model.h"

typedef struct polygon {
    const fpk_vec3 *positions;
    const uint32_t *corners; /* indices of positions */
    uint32_t count;          /* at least 3 */
} polygon;

/* Whether the cut covers the polygon and no more, as far as floats can tell. Any cut of a polygon
 * with a corner that is not finite is right. */
bool polygon_cut_is_right(const polygon *shape, const uint32_t *triangles);

bool polygon_is_flat(const polygon *shape);

typedef enum polygon_outcome {
    POLYGON_CUT,
    POLYGON_CROSSES_ITSELF, /* seen along its normal; no cut is right, but this spans its outline */
    POLYGON_OUT_OF_MEMORY
} polygon_outcome;

polygon_outcome polygon_cut(const polygon *shape, uint32_t *triangles);

#endif
