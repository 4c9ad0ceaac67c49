/* Checks the library's answers by brute force, with no BVH and none of its code.
 *
 * A triangle under no transform is tested exactly, edges included. Anything else is tested in long
 * double, and either answer passes where the rounding of a double could decide it. A t passes
 * within one float of the truth. What a section plane cuts off by no more than its slack may stay.
 *
 * Each check returns NULL for a right answer, else what is wrong with it. `query` may be NULL. Its
 * callback is asked about ray 0, and must go by the object, user data, primitive and side alone. */
#ifndef SUPPORT_ORACLE_H
#define SUPPORT_ORACLE_H

#include "tracked_scene.h"

const char *oracle_check_pick(const tracked_scene *world, const fpk_ray *ray,
                              const fpk_query *query, const fpk_hit *hit);

/* `hits` holds all `count` of them. */
const char *oracle_check_pick_all(const tracked_scene *world, const fpk_ray *ray,
                                  const fpk_query *query, const fpk_hit *hits, size_t count);

/* `hits` holds all `count` of them. Of the triangles that share an edge on the ray, any may be
 * listed. */
const char *oracle_check_crossings(const tracked_scene *world, const fpk_ray *ray,
                                   const fpk_query *query, const fpk_hit *hits, size_t count);

const char *oracle_check_occluded(const tracked_scene *world, const fpk_ray *ray,
                                  const fpk_query *query, bool occluded);

const char *oracle_check_mesh_pick(const geometry *shape, const fpk_ray *ray,
                                   const fpk_query *query, const fpk_hit *hit);

/* For the flat kernels: `t` is where the ray first meets `object`, or INFINITY. */
const char *oracle_check_distance(const tracked_object *object, const fpk_ray *ray, float t);

/* Bit for bit. */
bool same_hit(const fpk_hit *a, const fpk_hit *b);

#endif
