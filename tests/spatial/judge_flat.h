/* Inside the distance judge: closed forms for points, segments and triangles. */
#ifndef SPATIAL_JUDGE_FLAT_H
#define SPATIAL_JUDGE_FLAT_H

#include "support/vec3l.h"

/* From one to three corners, which may coincide or lie in a line. */
typedef struct flat_part {
    vec3l corners[3];
    size_t count;
} flat_part;

real flat_distance(const flat_part *a, const flat_part *b);

#endif
