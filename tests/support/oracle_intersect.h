/* Inside the oracle: the possible intersections of one ray with one object. */
#ifndef SUPPORT_ORACLE_INTERSECT_H
#define SUPPORT_ORACLE_INTERSECT_H

#include "tracked_scene.h"

typedef enum intersection_side { SIDE_FRONT, SIDE_BACK, SIDE_EITHER } intersection_side;

typedef struct intersection {
    uint32_t primitive;
    bool on_cap;
    bool certain; /* else it lies within rounding of an edge or a silhouette */
    intersection_side side;
    real t_low, t_high;
    vec3l normal;      /* unit length; for SIDE_EITHER, of either sign */
    real normal_error; /* 2 or more if it is unknown */
    real u, v;
    real uv_error;
} intersection;

/* The inverse of a matrix's linear part, as three rows over a determinant. */
typedef struct inverse_matrix {
    vec3l rows[3];
    real determinant;
} inverse_matrix;

typedef struct ray_object_pair {
    const tracked_object *object;
    const fpk_ray *ray;
    vec3l origin, direction;
    vec3l columns[3];
    inverse_matrix inverse;
    bool untransformed;
    bool flattened;      /* or so nearly that rounding decides which way it faces */
    real precision;      /* the relative error that is put down to rounding */
    real position_error; /* how far that moves the ray at the object, in world units */
    void (*report)(void *context, const intersection *found);
    void *context;
} ray_object_pair;

inverse_matrix invert(const vec3l columns[3]);
vec3l inverse_apply(const inverse_matrix *inverse, vec3l vector);

/* The world normal, of no set length, of a surface with that normal in object space. */
vec3l world_normal(const ray_object_pair *pair, vec3l normal);

/* Reports every intersection of the ray's whole line, whatever its range. */
void find_intersections(const tracked_object *object, const fpk_ray *ray,
                        void (*report)(void *context, const intersection *found), void *context);

/* Reports where the ray's line meets one of the planes inside the object, if it may. */
void find_cap(const tracked_object *object, const fpk_ray *ray, const fpk_plane *planes,
              uint32_t index, void (*report)(void *context, const intersection *found),
              void *context);

/* No point of the object is farther from its position. */
double object_radius(const tracked_object *object);

/* A section plane may keep the points of the object at which its value is above minus this. */
real section_slack(const tracked_object *object, fpk_plane plane);

void intersect_mesh(const ray_object_pair *pair);
void intersect_box(const ray_object_pair *pair);
void intersect_capsule(const ray_object_pair *pair, fpk_capsule capsule);

#endif
