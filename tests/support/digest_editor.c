#include "digest_editor.h"

#include "allocator.h"
#include "cameras.h"
#include "check.h"
#include "vec.h"

#include <fastpick/fastpick.h>

#include <stdlib.h>

enum { CAPACITY = 48, POINT_COUNT = 5 };

/* One call's answers. They are on the heap, so that a small stack is left to the library. */
typedef struct digest_run {
    const tracked_scene *world;
    fpk_query query;
    rng random;
    uint64_t digest;
    size_t found;
    size_t count;
    union {
        fpk_object objects[CAPACITY];
        fpk_element elements[CAPACITY];
        fpk_hit hits[CAPACITY];
        fpk_segment segments[CAPACITY];
    };
} digest_run;

static digest_run *start_run(uint64_t digest, const tracked_scene *world, const fpk_query *query,
                             uint64_t seed) {
    digest_run *run = test_array(1, sizeof *run);
    run->world = world;
    run->query = query != NULL ? *query : (fpk_query){0};
    run->random = (rng){seed};
    run->digest = digest;
    return run;
}

static uint64_t finish_run(digest_run *run, hit_rule rule) {
    require(rule == MAY_MISS || run->found > 0, "the digest holds no answer");
    const uint64_t digest = run->digest;
    free(run);
    return digest;
}

/* For a call that wrote run->count and items of `size` bytes. */
static void add_list(digest_run *run, fpk_status status, size_t size) {
    require_ok(status);
    const size_t kept = run->count < CAPACITY ? run->count : CAPACITY;
    run->digest = digest_bytes(digest_number(run->digest, run->count), run->hits, kept * size);
    run->found += run->count;
}

static void add_hits(digest_run *run, fpk_status status, size_t count) {
    require_ok(status);
    run->digest = digest_bytes(run->digest, run->hits, count * sizeof(fpk_hit));
    run->found += run->hits[0].found;
}

/* A mesh that kept no vertex numbers has only its primitives to give. */
static void add_elements(digest_run *run, fpk_status status, fpk_element_kind kind) {
    if (status != FPK_ERROR_UNSUPPORTED || kind == FPK_ELEMENT_PRIMITIVE) {
        add_list(run, status, sizeof(fpk_element));
    }
}

static const tracked_object *any_object(digest_run *run) {
    return &run->world->objects[rng_below(&run->random, run->world->count)];
}

/* Returns NULL if there is none. */
static const tracked_object *any_mesh_object(digest_run *run) {
    const size_t first = rng_below(&run->random, run->world->count);
    for (size_t i = 0; i < run->world->count; i++) {
        const tracked_object *object = &run->world->objects[(first + i) % run->world->count];
        if (object->geometry != NULL) {
            return object;
        }
    }
    return NULL;
}

static void add_region(digest_run *run, const fpk_camera *camera, const fpk_region *region) {
    const fpk_scene *scene = run->world->scene;
    for (fpk_select_mode mode = FPK_SELECT_TOUCHING; mode <= FPK_SELECT_VISIBLE; mode++) {
        add_list(run,
                 fpk_scene_select(scene, camera, region, mode, &run->query, run->objects, CAPACITY,
                                  &run->count),
                 sizeof(fpk_object));
        const tracked_object *object = any_mesh_object(run);
        const fpk_element_kind kind = (fpk_element_kind)rng_below(&run->random, 3);
        if (object != NULL) {
            add_elements(run,
                         fpk_scene_select_elements(scene, object->handle, camera, region, kind,
                                                   mode, &run->query, run->elements, CAPACITY,
                                                   &run->count),
                         kind);
        }
    }
}

static void add_cursor(digest_run *run, const fpk_camera *camera, fpk_vec2 cursor) {
    const float radius = camera->viewport.width / 20;
    const fpk_scene *scene = run->world->scene;
    const fpk_query *query = &run->query;
    add_list(run,
             fpk_scene_pick_near_all(scene, camera, cursor, radius, query, run->hits, CAPACITY,
                                     &run->count),
             sizeof(fpk_hit));
    const uint32_t kinds = FPK_SNAP_INTERSECTION | rng_below(&run->random, 16);
    add_hits(run, fpk_scene_snap(scene, camera, cursor, radius, kinds, query, run->hits, NULL), 1);
    fpk_ray ray;
    require_ok(fpk_camera_ray(camera, cursor, &ray));
    add_list(run, fpk_scene_pick_crossings(scene, &ray, query, run->hits, CAPACITY, &run->count),
             sizeof(fpk_hit));
    const tracked_object *object = any_mesh_object(run);
    if (object != NULL) {
        add_list(run,
                 fpk_mesh_pick_crossings(object->geometry->mesh, &ray, query, run->hits, CAPACITY,
                                         &run->count),
                 sizeof(fpk_hit));
    }
    float along = 0;
    bool found = false;
    const fpk_vec3 axis = rng_direction(&run->random);
    require_ok(fpk_camera_nearest_on_axis(camera, cursor, vec(0, 0, 0), axis, &along, &found));
    run->digest = digest_bytes(digest_number(run->digest, found), &along, sizeof along);
}

uint64_t digest_editor(uint64_t digest, const tracked_scene *world, const fpk_camera *camera,
                       const fpk_query *query, uint64_t seed, hit_rule rule) {
    digest_run *run = start_run(digest, world, query, seed);
    run->query.blocking_layers = rng_one_in(&run->random, 3) ? 2 : 0;
    run->query.x_ray |= rng_one_in(&run->random, 3);
    run->query.cap_sections = !rng_one_in(&run->random, 4);
    fpk_vec2 points[POINT_COUNT];
    for (size_t i = 0; i < POINT_COUNT; i++) {
        points[i] = random_cursor(&run->random, camera->viewport);
        add_cursor(run, camera, points[i]);
    }
    for (fpk_region_shape shape = FPK_REGION_RECT; shape <= FPK_REGION_BRUSH; shape++) {
        add_region(run, camera,
                   &(fpk_region){shape, 1.5F, camera->viewport, points, POINT_COUNT, {0}});
    }
    return finish_run(run, rule);
}

static void add_points(digest_run *run, float extent) {
    fpk_vec3 points[POINT_COUNT];
    for (size_t i = 0; i < POINT_COUNT; i++) {
        points[i] = rng_point(&run->random, extent / (float)(1 + i * i));
    }
    const fpk_query *query = &run->query;
    add_hits(run,
             fpk_scene_closest_points(run->world->scene, points, POINT_COUNT, INFINITY, query,
                                      run->hits),
             POINT_COUNT);
    const tracked_object *object = any_mesh_object(run);
    if (object != NULL) {
        const fpk_mesh *mesh = object->geometry->mesh;
        add_hits(run, fpk_mesh_closest_points(mesh, points, POINT_COUNT, extent, query, run->hits),
                 POINT_COUNT);
        bool inside[POINT_COUNT];
        require_ok(fpk_mesh_contains(mesh, points, POINT_COUNT, query, inside));
        for (size_t i = 0; i < POINT_COUNT; i++) {
            run->digest = digest_number(run->digest, inside[i]);
        }
    }
}

static void add_probe(digest_run *run, const tracked_object *object, float extent) {
    const fpk_scene *scene = run->world->scene;
    const fpk_object_desc probe = object_desc(object);
    fpk_query others = run->query;
    others.ignore_objects = &object->handle;
    others.ignore_object_count = 1;
    const fpk_vec3 motion = rng_point(&run->random, extent);
    add_hits(run, fpk_scene_sweep(scene, &probe, motion, &others, run->hits), 1);
    add_hits(run,
             fpk_scene_distance(scene, object->handle, 0, INFINITY, &run->query, &run->hits[0],
                                &run->hits[1]),
             2);
    const fpk_object_desc *volume = rng_one_in(&run->random, 4) ? NULL : &probe;
    add_list(run, fpk_scene_overlap(scene, volume, &others, run->objects, CAPACITY, &run->count),
             sizeof(fpk_object));
    const tracked_object *target = any_mesh_object(run);
    const fpk_element_kind kind = (fpk_element_kind)rng_below(&run->random, 3);
    if (target != NULL) {
        add_elements(run,
                     fpk_scene_overlap_elements(scene, target->handle, volume, kind, &run->query,
                                                run->elements, CAPACITY, &run->count),
                     kind);
    }
}

uint64_t digest_spatial(uint64_t digest, const tracked_scene *world, float extent,
                        const fpk_query *query, uint64_t seed, hit_rule rule) {
    digest_run *run = start_run(digest, world, query, seed);
    add_points(run, extent);
    add_probe(run, any_object(run), extent);
    const tracked_object *mesh = any_mesh_object(run);
    add_probe(run, mesh != NULL ? mesh : any_object(run), extent);
    const fpk_vec3 normal = rng_direction(&run->random);
    const fpk_plane plane = {normal, rng_range(&run->random, -0.2F, 0.2F) * extent};
    add_list(
        run,
        fpk_scene_section(world->scene, plane, &run->query, run->segments, CAPACITY, &run->count),
        sizeof(fpk_segment));
    return finish_run(run, rule);
}
