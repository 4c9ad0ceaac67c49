/* Hashes of the queries that name objects or take probes, as in digest.h. Each picks its inputs by
 * `seed`, and the scene must have an object. */
#ifndef SUPPORT_DIGEST_EDITOR_H
#define SUPPORT_DIGEST_EDITOR_H

#include "digest.h"
#include "tracked_scene.h"

/* Regions of every shape, elements, click-through, intersection snaps, crossings and axis drags.
 * The seed also adds locks, x-ray and caps to `query`, which may be NULL. */
uint64_t digest_editor(uint64_t digest, const tracked_scene *world, const fpk_camera *camera,
                       const fpk_query *query, uint64_t seed, hit_rule rule);

/* Every query of spatial.h, within `extent` of the origin. The scene's own objects are the probes.
 */
uint64_t digest_spatial(uint64_t digest, const tracked_scene *world, float extent,
                        const fpk_query *query, uint64_t seed, hit_rule rule);

#endif
