#include "pair_scene.h"

#include "support/check.h"
#include "support/vec.h"

#include <math.h>

void pair_scene_init(pair_scene *test, uint64_t seed, size_t count, float extent,
                     const fpk_scene_desc *desc) {
    *test = (pair_scene){.random = {seed}, .world = tracked_scene_create(desc), .extent = extent};
    rng *random = &test->random;
    geometry *shapes = test->shapes;
    shapes[0] = geometry_blob(random, 2, 0.3F);
    shapes[1] = geometry_rewound(geometry_grid(4));
    shapes[2] = geometry_soup(random, FPK_TRIANGLES, 20, 0.5F);
    shapes[3] = geometry_soup(random, FPK_LINES, 20, 0.5F);
    shapes[4] = geometry_soup(random, FPK_POINTS, 30, 0);
    shapes[5] = geometry_lattice(random, 24, 1);
    shapes[1].vertices[7].x = NAN;
    for (size_t i = 0; i < PAIR_SCENE_MESHES; i++) {
        require_ok(
            geometry_build(&shapes[i], &(fpk_mesh_desc){.deformable = i == 1, .selectable = true}));
    }
    for (size_t i = 0; i < count; i++) {
        tracked_object object = random_object(random, shapes, PAIR_SCENE_MESHES, extent);
        randomize_attributes(random, &object);
        require_ok(tracked_scene_add(&test->world, object));
    }
    require_ok(fpk_scene_commit(test->world.scene));
    pair_scene_refilter(test);
}

void pair_scene_free(pair_scene *test) {
    tracked_scene_free(&test->world);
    for (size_t i = 0; i < PAIR_SCENE_MESHES; i++) {
        geometry_free(&test->shapes[i]);
    }
}

void pair_scene_refilter(pair_scene *test) {
    random_filter(&test->random, &test->world, test->extent, &test->filter);
}

tracked_object pair_scene_probe(pair_scene *test) {
    tracked_object probe =
        random_object(&test->random, test->shapes, PAIR_SCENE_MESHES, test->extent);
    if (rng_one_in(&test->random, 3)) {
        probe.transform = matrix_then(matrix_scaling(vec(4, 4, 4)), probe.transform);
    } else if (rng_one_in(&test->random, 12)) {
        probe = object_under(sphere_object(vec(0, 0, 0), 0), probe.transform);
    }
    return probe;
}

bool pair_scene_allows(const pair_scene *test, const tracked_object *object) {
    const fpk_query *query = &test->filter.query;
    bool allowed = !object->desc.hidden && object->desc.priority == 0 &&
                   (query->ignore_layers >> object->desc.layer & 1) == 0;
    for (size_t i = 0; i < query->ignore_object_count; i++) {
        allowed &= query->ignore_objects[i] != object->handle;
    }
    return allowed;
}

judged_body pair_scene_body(const pair_scene *test, const tracked_object *object, int margin) {
    judged_body body = body_of(object, object->desc.priority == 0 ? &test->filter.query : NULL);
    body.plane_margin = margin * (real)PAIR_TOLERANCE;
    return body;
}

fpk_object add_committed(tracked_scene *world, tracked_object object) {
    require_ok(tracked_scene_add(world, object));
    require_ok(fpk_scene_commit(world->scene));
    return world->objects[world->count - 1].handle;
}
