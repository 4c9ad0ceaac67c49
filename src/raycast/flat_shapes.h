/* One ray against the caller's arrays of boxes, spheres or triangles, as the kernels take it. */
#ifndef FPK_RAYCAST_FLAT_SHAPES_H
#define FPK_RAYCAST_FLAT_SHAPES_H

#include <fastpick/kernels.h>

typedef enum fpki_flat_shape {
    FPKI_FLAT_BOXES,    /* rows: min xyz, max xyz */
    FPKI_FLAT_SPHERES,  /* centre xyz, radius */
    FPKI_FLAT_TRIANGLES /* xyz of each corner */
} fpki_flat_shape;

enum { FPKI_MAX_FLAT_ROWS = 9 };

typedef struct fpki_flat_query {
    fpki_flat_shape shape;
    size_t row_count;
    size_t count;
    const float *rows[FPKI_MAX_FLAT_ROWS];
    const fpk_ray *ray;
    float *distances;     /* the output: this, */
    fpk_nearest *nearest; /* or this */
} fpki_flat_query;

/* Tests one shape in full, and records it if it is hit. */
void fpki_flat_confirm(const fpki_flat_query *flat, size_t index);

#endif
