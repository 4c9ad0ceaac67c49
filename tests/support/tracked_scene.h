/* An fpk_scene with a plain list of the objects that it should hold, for the oracle to search. An
 * edit goes to the scene, and to the list if the scene accepted it. */
#ifndef SUPPORT_TRACKED_SCENE_H
#define SUPPORT_TRACKED_SCENE_H

#include "geometry.h"
#include "transforms.h"

#include <fastpick/scene.h>

typedef struct tracked_object {
    fpk_object handle;
    fpk_object_desc desc; /* its `mesh` and `transform` are unused: these two stand for them */
    const geometry *geometry;
    matrix transform;
} tracked_object;

typedef struct tracked_scene {
    fpk_scene *scene;
    tracked_object *objects;
    size_t count;
    size_t capacity;
} tracked_scene;

/* Objects with the identity transform. A geometry is built first, and outlives the object. */
tracked_object mesh_object(const geometry *shape);
tracked_object box_object(fpk_vec3 min, fpk_vec3 max);
tracked_object sphere_object(fpk_vec3 center, float radius);
tracked_object capsule_object(fpk_vec3 a, fpk_vec3 b, float radius);
tracked_object object_under(tracked_object object, matrix transform);

/* Any shape of size about 2 under any kind of transform, within `extent` of the origin. */
tracked_object random_object(rng *random, const geometry *shapes, size_t shape_count, float extent);

/* Gives it a layer from 0 to 3 and user data, and now and then a priority or a flag. */
void randomize_attributes(rng *random, tracked_object *object);

/* For fpk_scene_add. It points into `object`. */
fpk_object_desc object_desc(const tracked_object *object);

/* `desc` may be NULL. */
tracked_scene tracked_scene_create(const fpk_scene_desc *desc);
void tracked_scene_free(tracked_scene *world);

/* The new object is the last of the list. */
fpk_status tracked_scene_add(tracked_scene *world, tracked_object object);

/* The last object takes the place of the removed one. */
fpk_status tracked_scene_remove(tracked_scene *world, size_t index);
fpk_status tracked_scene_replace(tracked_scene *world, size_t index, tracked_object object);
fpk_status tracked_scene_set_transform(tracked_scene *world, size_t index, matrix transform);

/* Puts handles in ascending order, as `ignore_sorted` promises. */
void sort_handles(fpk_object *handles, size_t count);

/* NULL if no object has that handle. */
const tracked_object *tracked_scene_find(const tracked_scene *world, fpk_object handle);

/* Adds enough hidden objects for a batch to trace the scene as a stream, and commits. They are not
 * tracked, so the oracle spends no time on them. */
void pad_for_streams(const tracked_scene *world);

#endif
