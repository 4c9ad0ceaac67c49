/* A seeded scene, with filters and probes, for the tests of distances and overlaps. */
#ifndef SPATIAL_PAIR_SCENE_H
#define SPATIAL_PAIR_SCENE_H

#include "judge_distance.h"

#include "support/random_scene.h"

#include <fastpick/spatial.h>

enum { PAIR_SCENE_MESHES = 6 };

/* 1e-5 of the size of the objects. */
#define PAIR_TOLERANCE 2e-5

typedef struct pair_scene {
    rng random;
    geometry shapes[PAIR_SCENE_MESHES]; /* all keep their vertex numbers */
    tracked_scene world;
    float extent;
    filter filter;
} pair_scene;

/* Commits the scene, and chooses its first filter. `desc` may be NULL. */
void pair_scene_init(pair_scene *test, uint64_t seed, size_t count, float extent,
                     const fpk_scene_desc *desc);
void pair_scene_free(pair_scene *test);
void pair_scene_refilter(pair_scene *test);

/* Of any shape, under any kind of transform. Now and then it is large, or its solid a point. */
tracked_object pair_scene_probe(pair_scene *test);

/* Whether a query may find the object without being told of it, section planes aside. */
bool pair_scene_allows(const pair_scene *test, const tracked_object *object);

/* Under the filter's planes. They keep a little more if `margin` is 1, and less if it is -1. */
judged_body pair_scene_body(const pair_scene *test, const tracked_object *object, int margin);

/* Hashes the answers to some queries of each kind. A copy of the scene's state draws them, so
 * another call asks the same. Some distance and some overlap must find something. */
uint64_t pair_scene_digest(pair_scene test);

/* Adds to a scene that is then committed, and returns the handle. */
fpk_object add_committed(tracked_scene *world, tracked_object object);

#endif
