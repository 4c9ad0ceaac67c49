/* Inside the distance judge: the least length of an affine function over a convex domain, by the
 * barrier method (Boyd and Vandenberghe, Convex Optimization, chapter 11). */
#ifndef SPATIAL_JUDGE_PROGRAM_H
#define SPATIAL_JUDGE_PROGRAM_H

#include "support/vec3l.h"

enum { PROGRAM_UNKNOWNS = 8, PROGRAM_CONSTRAINTS = 2 * (FPK_MAX_CLIP_PLANES + 6) };

/* Holds where constant + factors . x is positive. For a ball, the squares of the three unknowns
 * from `first_of_ball` are taken off that. */
typedef struct constraint {
    real constant;
    real factors[PROGRAM_UNKNOWNS];
    bool ball;
    size_t first_of_ball;
} constraint;

/* The function is origin + the sum of x[i] * axes[i]. `x` starts strictly inside the domain. */
typedef struct convex_program {
    vec3l origin;
    vec3l axes[PROGRAM_UNKNOWNS];
    real x[PROGRAM_UNKNOWNS];
    size_t unknown_count;
    constraint constraints[PROGRAM_CONSTRAINTS];
    size_t constraint_count;
} convex_program;

/* Moves `x` and returns the length there. It stops once that is within `tolerance` of the least or
 * is below `enough`, or once the least is known to be above `limit`. */
real program_minimize(convex_program *program, real tolerance, real enough, real limit);

#endif
