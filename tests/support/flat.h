/* Shapes for the flat kernels, behind one interface. */
#ifndef SUPPORT_FLAT_H
#define SUPPORT_FLAT_H

#include "rng.h"

#include <fastpick/kernels.h>

typedef enum flat_kind { FLAT_BOXES, FLAT_SPHERES, FLAT_TRIANGLES, FLAT_KIND_COUNT } flat_kind;

enum { FLAT_COLUMNS = 9 };

/* A shape is a row: min and max, or centre and radius, or three vertices. */
typedef struct flat_set {
    flat_kind kind;
    size_t count;
    float *columns[FLAT_COLUMNS];
} flat_set;

flat_set flat_blank(flat_kind kind, size_t count);

/* Within about `extent` of the origin, and large enough that many rays hit. */
flat_set flat_random(rng *random, flat_kind kind, size_t count, float extent);

void flat_put(const flat_set *set, size_t index, const fpk_vec3 row[3]);
void flat_free(flat_set *set);

fpk_status flat_distances(const flat_set *set, const fpk_ray *ray, float *t);
fpk_status flat_nearest(const flat_set *set, const fpk_ray *ray, fpk_nearest *nearest);

#endif
