/* A flat query: one ray against the caller's struct-of-arrays boxes, spheres or triangles, with no
 * BVH. */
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
    float *distances;     /* the output is either every distance, */
    fpk_nearest *nearest; /* or the nearest hit; the other is NULL */
} fpki_flat_query;

/* Tests one shape in double, as a scene would, and records a hit in the output. */
void fpki_flat_confirm(const fpki_flat_query *flat, size_t index);

#endif
