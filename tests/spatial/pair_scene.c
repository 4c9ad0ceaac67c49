#include "pair_scene.h"

#include "support/check.h"
#include "support/digest.h"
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

uint64_t pair_scene_digest(pair_scene test) {
    const fpk_scene *scene = test.world.scene;
    const fpk_query *query = &test.filter.query;
    uint64_t digest = 0;
    size_t found[2] = {0};
    for (size_t i = 0; i < 24; i++) {
        const tracked_object probe = pair_scene_probe(&test);
        const fpk_object_desc desc = object_desc(&probe);
        const fpk_object_desc *shape = i % 4 == 0 ? NULL : &desc;
        const tracked_object *object = &test.world.objects[i];
        fpk_hit hits[2];
        fpk_object objects[16] = {0};
        fpk_element elements[16] = {{0}};
        size_t counts[2] = {0};
        require_ok(fpk_scene_distance(scene, object->handle, i % 2 ? object[1].handle : 0, INFINITY,
                                      query, &hits[0], &hits[1]));
        require_ok(fpk_scene_overlap(scene, shape, query, objects, 16, &counts[0]));
        if (object->geometry != NULL) {
            require_ok(fpk_scene_overlap_elements(scene, object->handle, shape,
                                                  (fpk_element_kind)(i % 3), query, elements, 16,
                                                  &counts[1]));
        }
        digest = digest_bytes(digest_bytes(digest, hits, sizeof hits), counts, sizeof counts);
        digest = digest_bytes(digest, objects, sizeof objects);
        digest = digest_bytes(digest, elements, sizeof elements);
        found[0] += hits[0].found;
        found[1] += counts[0] + counts[1];
    }
    ASSERT(found[0] > 0 && found[1] > 0);
    return digest;
}

fpk_object add_committed(tracked_scene *world, tracked_object object) {
    require_ok(tracked_scene_add(world, object));
    require_ok(fpk_scene_commit(world->scene));
    return world->objects[world->count - 1].handle;
}
