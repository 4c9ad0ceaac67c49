/* The selection oracle's geometry: each object as a list of world-space polygons, in long double.
 * Spheres and capsules are tessellated on a fixed grid, to within tessellation_error. */
#ifndef SELECT_FACETS_H
#define SELECT_FACETS_H

#include "scenario.h"

#include "support/oracle_intersect.h"

typedef enum tristate { NO, MAYBE, YES } tristate;

enum { MAX_FACET_CORNERS = 20 };

typedef struct facet {
    vec3l corners[MAX_FACET_CORNERS];
    size_t count;
    uint32_t primitive;
    tristate passes_culling; /* once back faces are culled */
} facet;

typedef struct faceted_object {
    const tracked_object *object;
    facet *facets;
    size_t count;
    bool round;
    real tessellation_error;
    vec3l center; /* of the bounding sphere */
    real radius;
} faceted_object;

/* The points where plane_eval is positive. The normal has unit length, or is zero. */
typedef struct half_space {
    vec3l normal;
    real offset;
} half_space;

typedef struct pixel {
    real x, y;
} pixel;

/* The caller frees the facets. */
faceted_object tessellate(const scenario *test, const tracked_object *object);

/* 1 for points, 2 for lines, 3 for any surface. */
size_t corners_of(const tracked_object *object);

real plane_eval(half_space plane, vec3l point);
half_space flipped(half_space plane);

/* What is seen where a * x + b * y + c > 0 on the screen. */
half_space screen_half_space(const scenario *test, real a, real b, real c);

/* The near plane, then the far plane. */
void depth_half_spaces(const scenario *test, half_space planes[2]);

/* Writes the query's clip planes that apply to the object, and returns their number. */
size_t section_half_spaces(const scenario *test, const tracked_object *object,
                           half_space planes[3]);

pixel pixel_of(const scenario *test, vec3l point);

/* The unit vector from a point to the eye. */
vec3l towards_eye(const scenario *test, vec3l point);

/* Keeps what is more than `margin` inside all the planes. False if that is nothing. */
bool clip_facet(facet *part, const half_space *planes, size_t count, real margin);

/* clip_facet with the near, far and clip planes. */
bool clip_to_view(const scenario *test, const tracked_object *object, facet *part, real margin);

/* find_intersections, and then the object's caps if the query has them. */
void find_surfaces(const scenario *test, const tracked_object *object, const fpk_ray *ray,
                   void (*report)(void *context, const intersection *found), void *context);

/* The place of one of those, as a facet. A cap's is moved a little in, so that its plane keeps it.
 */
facet place_of(const fpk_ray *ray, const intersection *found);

#endif
