#include "tracked_scene.h"

#include "check.h"
#include "vec.h"

#include <stdlib.h>

tracked_object mesh_object(const geometry *shape) {
    return (tracked_object){.geometry = shape, .transform = matrix_identity()};
}

tracked_object box_object(fpk_vec3 min, fpk_vec3 max) {
    return (tracked_object){.desc = {.shape = FPK_SHAPE_BOX, .box = {min, max}},
                            .transform = matrix_identity()};
}

tracked_object sphere_object(fpk_vec3 center, float radius) {
    return (tracked_object){.desc = {.shape = FPK_SHAPE_SPHERE, .sphere = {center, radius}},
                            .transform = matrix_identity()};
}

tracked_object capsule_object(fpk_vec3 a, fpk_vec3 b, float radius) {
    return (tracked_object){.desc = {.shape = FPK_SHAPE_CAPSULE, .capsule = {a, b, radius}},
                            .transform = matrix_identity()};
}

tracked_object object_under(tracked_object object, matrix transform) {
    object.transform = transform;
    return object;
}

static tracked_object random_shape(rng *random, const geometry *shapes, size_t shape_count) {
    const fpk_vec3 center = rng_point(random, 0.3F);
    const fpk_vec3 half = vec_add(vec(0.6F, 0.6F, 0.6F), rng_point(random, 0.4F));
    switch (rng_below(random, shape_count > 0 ? 5 : 3)) {
    case 0:
        return box_object(vec_sub(center, half), vec_add(center, half));
    case 1:
        return sphere_object(center, half.x);
    case 2:
        return capsule_object(center, rng_point(random, 1), 0.6F * half.x);
    default:
        return mesh_object(&shapes[rng_below(random, shape_count)]);
    }
}

tracked_object random_object(rng *random, const geometry *shapes, size_t shape_count,
                             float extent) {
    const tracked_object object = random_shape(random, shapes, shape_count);
    const transform_kind kind = (transform_kind)rng_below(random, TRANSFORM_KIND_COUNT);
    return object_under(object, random_transform(random, kind, extent));
}

void randomize_attributes(rng *random, tracked_object *object) {
    object->desc.user_data = rng_next(random);
    object->desc.layer = (uint8_t)rng_below(random, 4);
    object->desc.priority = rng_one_in(random, 16) ? (uint8_t)(1 + rng_below(random, 3)) : 0;
    object->desc.two_sided = rng_one_in(random, 4);
    object->desc.hidden = rng_one_in(random, 12);
}

fpk_object_desc object_desc(const tracked_object *object) {
    fpk_object_desc desc = object->desc;
    desc.mesh = object->geometry != NULL ? object->geometry->mesh : NULL;
    desc.transform = object->transform.m;
    return desc;
}

tracked_scene tracked_scene_create(const fpk_scene_desc *desc) {
    tracked_scene world = {0};
    require(fpk_scene_create(desc, &world.scene) == FPK_OK, "a scene could not be created");
    return world;
}

void tracked_scene_free(tracked_scene *world) {
    fpk_scene_destroy(world->scene);
    free(world->objects);
    *world = (tracked_scene){0};
}

fpk_status tracked_scene_add(tracked_scene *world, tracked_object object) {
    const fpk_object_desc desc = object_desc(&object);
    const fpk_status status = fpk_scene_add(world->scene, &desc, &object.handle);
    if (status != FPK_OK) {
        require(object.handle == 0, "a failed add gave a handle");
        return status;
    }
    if (world->objects == NULL || world->count == world->capacity) {
        world->capacity = 2 * world->capacity + 8;
        tracked_object *grown = realloc(world->objects, world->capacity * sizeof object);
        require(grown != NULL, "the test ran out of memory");
        world->objects = grown;
    }
    world->objects[world->count++] = object;
    return FPK_OK;
}

fpk_status tracked_scene_remove(tracked_scene *world, size_t index) {
    const fpk_status status = fpk_scene_remove(world->scene, world->objects[index].handle);
    if (status == FPK_OK) {
        world->objects[index] = world->objects[--world->count];
    }
    return status;
}

fpk_status tracked_scene_replace(tracked_scene *world, size_t index, tracked_object object) {
    object.handle = world->objects[index].handle;
    const fpk_object_desc desc = object_desc(&object);
    const fpk_status status = fpk_scene_set_object(world->scene, object.handle, &desc);
    if (status == FPK_OK) {
        world->objects[index] = object;
    }
    return status;
}

fpk_status tracked_scene_set_transform(tracked_scene *world, size_t index, matrix transform) {
    tracked_object *object = &world->objects[index];
    const fpk_status status = fpk_scene_set_transform(world->scene, object->handle, transform.m);
    if (status == FPK_OK) {
        object->transform = transform;
    }
    return status;
}

const tracked_object *tracked_scene_find(const tracked_scene *world, fpk_object handle) {
    for (size_t i = 0; i < world->count; i++) {
        if (world->objects[i].handle == handle) {
            return &world->objects[i];
        }
    }
    return NULL;
}

static int compare_handles(const void *a, const void *b) {
    const fpk_object first = *(const fpk_object *)a, second = *(const fpk_object *)b;
    return (first > second) - (first < second);
}

void sort_handles(fpk_object *handles, size_t count) {
    qsort(handles, count, sizeof *handles, compare_handles);
}

void pad_for_streams(const tracked_scene *world) {
    const fpk_object_desc hidden = {.shape = FPK_SHAPE_SPHERE, .sphere.radius = 1, .hidden = true};
    for (int i = 0; i < 50000; i++) {
        require_ok(fpk_scene_add(world->scene, &hidden, NULL));
    }
    require_ok(fpk_scene_commit(world->scene));
}
