#include "drop.h"

#include "failure.h"

#include <math.h>
#include <stdlib.h>

struct falling_object {
    size_t index;
    fpk_box bounds; /* relative to the ground */
};

static int lowest_first(const void *left, const void *right) {
    const struct falling_object *a = left;
    const struct falling_object *b = right;
    if (a->bounds.min.y != b->bounds.min.y) {
        return a->bounds.min.y < b->bounds.min.y ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

/* The floor is no object, so it gets a scene of its own: one box under all that falls. */
static fpk_scene *create_floor(const struct ground *ground, fpk_box falling) {
    const fpk_box above = ground_relative_bounds(ground, falling);
    const float margin = aabb_diagonal(above) + fabsf(above.min.y);
    const mat4s transform = ground_transform(ground);
    const fpk_object_desc slab = {.shape = FPK_SHAPE_BOX,
                                  .transform = transform.raw[0],
                                  .box = {{above.min.x - margin, -margin, above.min.z - margin},
                                          {above.max.x + margin, 0, above.max.z + margin}}};
    fpk_scene *floor_scene = NULL;
    require(fpk_scene_create(NULL, &floor_scene), "make the floor");
    succeeded(fpk_scene_add(floor_scene, &slab, NULL), "make the floor");
    require(fpk_scene_commit(floor_scene), "make the floor");
    return floor_scene;
}

/* Returns how far the probe can fall in a scene, up to `distance`. */
static float free_fall(const fpk_scene *scene, const fpk_object_desc *probe, const fpk_query *query,
                       vec3s up, float distance) {
    fpk_hit hit;
    if (!succeeded(
            fpk_scene_sweep(scene, probe, to_fpk(glms_vec3_scale(up, -distance)), query, &hit),
            "drop an object")) {
        return 0;
    }
    return hit.found ? hit.t * distance : distance;
}

/* The object is its own probe. The commit lets the next one land on it. */
static float drop_object(struct viewer_scene *scene, const fpk_scene *floor_scene, size_t index,
                         vec3s up, float distance) {
    mat4s *transform = &scene->instances[index].transform;
    fpk_object_desc probe = viewer_scene_prototype(scene, index)->shape;
    probe.transform = transform->raw[0];
    const fpk_query others = {.ignore_objects = &scene->handles[index], .ignore_object_count = 1};
    distance = free_fall(floor_scene, &probe, NULL, up, distance);
    distance = free_fall(scene->pick_scene, &probe, &others, up, distance);
    transform->col[3] =
        glms_vec4_sub(transform->col[3], glms_vec4(glms_vec3_scale(up, distance), 0));
    viewer_scene_update_transforms(scene, index, 1);
    viewer_scene_commit(scene);
    return distance;
}

float drop_selection(struct selection *selection, struct viewer_scene *scene,
                     const struct ground *ground) {
    const struct object_list *selected = &selection->objects;
    if (selected->count == 0) {
        return 0;
    }
    viewer_scene_commit(scene);
    struct falling_object *objects = allocate(selected->count, sizeof *objects);
    for (size_t i = 0; i < selected->count; i++) {
        const fpk_box bounds = viewer_scene_bounds(scene, &selected->handles[i], 1);
        objects[i] = (struct falling_object){viewer_scene_index(scene, selected->handles[i]),
                                             ground_relative_bounds(ground, bounds)};
    }
    qsort(objects, selected->count, sizeof *objects, lowest_first);
    fpk_scene *floor_scene =
        create_floor(ground, viewer_scene_bounds(scene, selected->handles, selected->count));
    float longest = 0;
    for (size_t i = 0; i < selected->count; i++) {
        const float fall = drop_object(scene, floor_scene, objects[i].index, ground->up,
                                       fmaxf(objects[i].bounds.max.y, 0));
        if (scene->handles[objects[i].index] == selection->hit.object) {
            const mat4s motion = glms_translate_make(glms_vec3_scale(ground->up, -fall));
            selection_carry_hit(selection, &motion);
        }
        longest = fmaxf(longest, fall);
    }
    fpk_scene_destroy(floor_scene);
    free(objects);
    return longest;
}
