/* Distances by brute force in long double, sharing no code or method with the library. Triangles,
 * lines and points have closed forms. A pair with a solid is a small convex program, solved until
 * its bounds meet within 1e-8 of the size involved; anything nearer than that counts as 0. */
#ifndef SPATIAL_JUDGE_DISTANCE_H
#define SPATIAL_JUDGE_DISTANCE_H

#include "support/tracked_scene.h"

/* An object, or one primitive of a mesh object, moved by `offset` and then cut by the planes.
 * Layers and flags are not read. A triangle with no area in object space, and a primitive that is
 * not finite, are left out. */
typedef struct judged_body {
    const tracked_object *object;
    const fpk_plane *planes;
    size_t plane_count;
    vec3l offset;
    real plane_margin; /* world units: above 0 the planes keep more, and below 0 less */
    bool one_primitive;
    uint32_t primitive;
} judged_body;

/* Under the section planes of `query`, which may be NULL. */
judged_body body_of(const tracked_object *object, const fpk_query *query);

/* A box, sphere or capsule stays whole. */
judged_body body_primitive(judged_body body, uint32_t primitive);
judged_body body_moved(judged_body body, vec3l offset);

/* Whether the planes leave anything of it. */
bool judge_is_kept(judged_body body);

/* Infinite if nothing is left of a body. */
real judge_distance(judged_body a, judged_body b);
real judge_point_distance(vec3l point, judged_body body);

/* The smaller of the distance and `limit`, which spares the work on what is farther. */
real judge_distance_below(judged_body a, judged_body b, real limit);
real judge_point_distance_below(vec3l point, judged_body body, real limit);

#endif
