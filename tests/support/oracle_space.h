/* Inside the oracle: one ray and one object, and the places where they may cross. */
#ifndef SUPPORT_ORACLE_SPACE_H
#define SUPPORT_ORACLE_SPACE_H

#include "model.h"

typedef enum crossing_side { SIDE_FRONT, SIDE_BACK, SIDE_EITHER } crossing_side;

typedef struct crossing {
    uint32_t primitive;
    bool certain; /* else it lies within rounding of an edge or an outline */
    crossing_side side;
    real t_low, t_high;
    wide normal;       /* unit length; for SIDE_EITHER, of either sign */
    real normal_error; /* 2 or more if it is unknown */
    real u, v;
    real uv_error;
} crossing;

/* The inverse of a matrix's linear part, as three rows over a determinant. */
typedef struct inverse {
    wide rows[3];
    real determinant;
} inverse;

typedef struct encounter {
    const model_object *object;
    const fpk_ray *ray;
    wide origin, direction;
    wide columns[3];
    inverse undo;
    bool untransformed;
    bool flattened; /* or so nearly that rounding decides which way it faces */
    real precision; /* the relative error that is put down to rounding */
    real slack;     /* how far that moves the ray at the object, in world units */
    void (*report)(void *context, const crossing *found);
    void *context;
} encounter;

inverse invert(const wide columns[3]);
wide inverse_apply(const inverse *undo, wide vector);

/* The world normal, of no set length, of a surface with that normal in object space. */
wide world_normal(const encounter *meeting, wide normal);

/* Reports every crossing of the ray's whole line, whatever its range. */
void find_crossings(const model_object *object, const fpk_ray *ray,
                    void (*report)(void *context, const crossing *found), void *context);

void cross_mesh(const encounter *meeting);
void cross_box(const encounter *meeting);
void cross_capsule(const encounter *meeting, fpk_capsule capsule);

#endif
