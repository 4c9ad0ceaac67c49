/* A scene and, beside it, a plain list of what it should hold. An edit goes to the scene, and to
 * the list if the scene took it. */
#ifndef SUPPORT_MODEL_H
#define SUPPORT_MODEL_H

#include "geometry.h"
#include "transforms.h"

#include <fastpick/scene.h>

typedef struct model_object {
    fpk_object handle;
    fpk_object_desc desc; /* its `mesh` and `transform` are unused: these two stand for them */
    const geometry *geometry;
    matrix transform;
} model_object;

typedef struct model {
    fpk_scene *scene;
    model_object *objects;
    size_t count;
    size_t capacity;
} model;

/* Objects with the identity transform. A geometry is built first, and outlives the object. */
model_object mesh_object(const geometry *shape);
model_object box_object(fpk_vec3 min, fpk_vec3 max);
model_object sphere_object(fpk_vec3 center, float radius);
model_object capsule_object(fpk_vec3 a, fpk_vec3 b, float radius);
model_object object_under(model_object object, matrix transform);

/* Any shape of size about 2 under any kind of transform, within `extent` of the origin. */
model_object random_object(rng *random, const geometry *shapes, size_t shape_count, float extent);

/* Gives it a layer from 0 to 3 and user data, and now and then a priority or a flag. */
void randomize_attributes(rng *random, model_object *object);

/* For fpk_scene_add. It points into `object`. */
fpk_object_desc object_desc(const model_object *object);

/* `desc` may be NULL. */
model model_create(const fpk_scene_desc *desc);
void model_free(model *world);

/* The new object is the last of the list. */
fpk_status model_add(model *world, model_object object);

/* The last object takes the place of the removed one. */
fpk_status model_remove(model *world, size_t index);
fpk_status model_replace(model *world, size_t index, model_object object);
fpk_status model_set_transform(model *world, size_t index, matrix transform);

/* NULL if no object has that handle. */
const model_object *model_find(const model *world, fpk_object handle);

#endif
