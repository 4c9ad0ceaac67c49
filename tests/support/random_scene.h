/* A seeded scene of every kind of object, with random edits, rays and filters for it. All of it is
 * the same on every platform. */
#ifndef SUPPORT_RANDOM_SCENE_H
#define SUPPORT_RANDOM_SCENE_H

#include "tracked_scene.h"

enum { RANDOM_SCENE_MESHES = 5 };

typedef struct random_scene {
    geometry shapes[RANDOM_SCENE_MESHES]; /* all deformable */
    tracked_scene world;
    float extent; /* objects lie within this of the origin, on each axis */
} random_scene;

/* Returns a committed scene, for random_scene_free. `desc` may be NULL; the meshes share its
 * allocator and jobs. */
random_scene *random_scene_create(uint64_t seed, size_t object_count, const fpk_scene_desc *desc);
void random_scene_free(random_scene *fixture);

/* One edit of any kind, or a burst of moves, with no commit. After a failure the same seed tries
 * the same edit again. */
fpk_status random_scene_edit(random_scene *fixture, uint64_t seed);

/* Moves every object by up to `step` on each axis in one bulk call, with no commit. Unless
 * `positions_alone`, it turns them too. */
fpk_status random_scene_move_all(random_scene *fixture, uint64_t seed, float step,
                                 bool positions_alone);

/* Half of them are aimed at an object. The caller frees it. */
fpk_ray *random_scene_rays(const random_scene *fixture, rng *random, size_t count);

/* `query` points into the rest, so a filter cannot be copied. */
typedef struct filter {
    fpk_query query;
    fpk_plane planes[3];
    fpk_object ignored[12];
    uint64_t salt; /* of the callback */
} filter;

/* Uses each kind of filter one time in three. `world` may be NULL. */
void random_filter(rng *random, const tracked_scene *world, float extent, filter *result);

#endif
