/* The oracle's picture of a trial: each object as a plain list of facets in the world, in long
 * double. Round shapes get a fixed grid, so their facets may be off by a stated slack. */
#ifndef SELECT_FACETS_H
#define SELECT_FACETS_H

#include "trial.h"

typedef enum answer { NO, MAYBE, YES } answer;

enum { MOST_FACET_CORNERS = 20 };

typedef struct facet {
    wide corners[MOST_FACET_CORNERS];
    size_t count;
    uint32_t primitive;
    answer counts; /* once back faces are culled */
} facet;

typedef struct figure {
    const model_object *object;
    facet *facets;
    size_t count;
    bool round;
    real slack;
    wide center; /* of a ball around the facets */
    real radius;
} figure;

/* It keeps the points of positive height. The normal has unit length, or none. */
typedef struct half_space {
    wide normal;
    real offset;
} half_space;

typedef struct pixel {
    real x, y;
} pixel;

/* Its facets go to free(). */
figure figure_of(const trial *test, const model_object *object);

/* 1 for points, 2 for lines, 3 for any surface. */
size_t corners_of(const model_object *object);

real height_above(half_space plane, wide point);
half_space flipped(half_space plane);

/* What is seen where a * x + b * y + c > 0 on the screen. */
half_space screen_half_space(const trial *test, real a, real b, real c);

/* The near plane, then the far plane. */
void depth_half_spaces(const trial *test, half_space planes[2]);

/* Returns how many cut the object. */
size_t section_half_spaces(const trial *test, const model_object *object, half_space planes[3]);

pixel pixel_of(const trial *test, wide point);

/* The unit vector from a point to the eye. */
wide towards_eye(const trial *test, wide point);

/* Keeps what is more than `margin` inside all the planes. False if that is nothing. */
bool trim_facet(facet *part, const half_space *planes, size_t count, real margin);

/* The same, for the near, far and section planes. */
bool trim_to_view(const trial *test, const model_object *object, facet *part, real margin);

#endif
