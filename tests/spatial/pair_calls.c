/* Distances and overlaps with bad input, little room, little memory, and any jobs or ISA. */
#include "pair_scene.h"

#include "support/allocator.h"
#include "support/check.h"
#include "support/isa.h"
#include "support/jobs.h"
#include "support/runner.h"
#include "support/vec.h"

#include <math.h>

static const fpk_object_desc ball = {.shape = FPK_SHAPE_SPHERE, .sphere.radius = 100};

/* These three return the status of a call that must find nothing. */
static fpk_status no_distance(const fpk_scene *scene, fpk_object a, fpk_object b, float limit,
                              const fpk_query *query) {
    fpk_hit on_a = {.found = true};
    fpk_hit on_b = {.found = true};
    const fpk_status status = fpk_scene_distance(scene, a, b, limit, query, &on_a, &on_b);
    ASSERT(!on_a.found && !on_b.found);
    return status;
}

static fpk_status no_objects(const fpk_scene *scene, const fpk_object_desc *probe,
                             const fpk_query *query) {
    size_t count = 1;
    const fpk_status status = fpk_scene_overlap(scene, probe, query, NULL, 0, &count);
    ASSERT(count == 0);
    return status;
}

static fpk_status no_elements(const fpk_scene *scene, fpk_object object,
                              const fpk_object_desc *probe, fpk_element_kind kind,
                              const fpk_query *query) {
    size_t count = 1;
    const fpk_status status =
        fpk_scene_overlap_elements(scene, object, probe, kind, query, NULL, 0, &count);
    ASSERT(count == 0);
    return status;
}

static void expect_from_all(fpk_status status, const fpk_scene *scene, fpk_object object,
                            const fpk_query *query) {
    ASSERT(no_distance(scene, object, 0, 1, query) == status);
    ASSERT(no_objects(scene, &ball, query) == status && no_objects(scene, NULL, query) == status);
    ASSERT(no_elements(scene, object, &ball, FPK_ELEMENT_PRIMITIVE, query) == status);
}

static void bad_arguments_are_refused(void) {
    const fpk_status invalid = FPK_ERROR_INVALID_ARGUMENT;
    geometry cube = geometry_cube(1);
    require_ok(geometry_build(&cube, NULL));
    tracked_scene world = tracked_scene_create(NULL);
    const fpk_scene *scene = world.scene;
    const fpk_object mesh = add_committed(&world, mesh_object(&cube));
    const fpk_object solid = add_committed(&world, sphere_object(vec(0, 0, 0), 1));
    expect_from_all(invalid, NULL, mesh, NULL);
    const fpk_plane plane = {{NAN, 0, 0}, 0};
    expect_from_all(invalid, scene, mesh,
                    &(fpk_query){.clip_planes = &plane, .clip_plane_count = 1});

    fpk_hit hit;
    size_t count = 0;
    ASSERT(no_distance(scene, mesh, solid, -1, NULL) == invalid);
    ASSERT(no_distance(scene, mesh, solid, NAN, NULL) == invalid);
    ASSERT(no_distance(scene, 0, solid, 1, NULL) == invalid);
    ASSERT(fpk_scene_distance(scene, mesh, solid, 1, NULL, &hit, NULL) == invalid);
    ASSERT(fpk_scene_distance(scene, mesh, solid, 1, NULL, NULL, &hit) == invalid);
    ASSERT(fpk_scene_overlap(scene, &ball, NULL, NULL, 0, NULL) == invalid);
    ASSERT(fpk_scene_overlap(scene, &ball, NULL, NULL, 1, &count) == invalid);
    ASSERT(fpk_scene_overlap_elements(scene, mesh, &ball, 0, NULL, NULL, 0, NULL) == invalid);
    ASSERT(fpk_scene_overlap_elements(scene, mesh, &ball, 0, NULL, NULL, 1, &count) == invalid);
    ASSERT(no_elements(scene, mesh, &ball, (fpk_element_kind)3, NULL) == invalid);
    ASSERT(no_elements(scene, mesh, &ball, FPK_ELEMENT_EDGE, NULL) == FPK_ERROR_UNSUPPORTED);
    ASSERT(no_elements(scene, solid, &ball, FPK_ELEMENT_PRIMITIVE, NULL) == FPK_ERROR_UNSUPPORTED);

    const matrix lost = matrix_translation(vec(INFINITY, 0, 0));
    const fpk_object_desc *const probes[] = {
        &(fpk_object_desc){.shape = FPK_SHAPE_MESH},
        &(fpk_object_desc){.shape = FPK_SHAPE_SPHERE, .sphere.radius = -1},
        &(fpk_object_desc){.shape = FPK_SHAPE_BOX, .box.max.x = NAN},
        &(fpk_object_desc){.shape = FPK_SHAPE_SPHERE, .transform = lost.m}};
    for (size_t i = 0; i < sizeof probes / sizeof probes[0]; i++) {
        const fpk_status refusal = probes[i]->transform ? FPK_ERROR_INVALID_TRANSFORM : invalid;
        ASSERT(no_objects(scene, probes[i], NULL) == refusal);
        ASSERT(no_elements(scene, mesh, probes[i], FPK_ELEMENT_PRIMITIVE, NULL) == refusal);
    }

    require_ok(tracked_scene_remove(&world, 0));
    expect_from_all(FPK_ERROR_NOT_COMMITTED, scene, solid, NULL);
    require_ok(fpk_scene_commit(world.scene));
    ASSERT(no_distance(scene, mesh, solid, 1, NULL) == FPK_ERROR_STALE_OBJECT);
    ASSERT(no_distance(scene, solid, mesh, 1, NULL) == FPK_ERROR_STALE_OBJECT);
    ASSERT(no_elements(scene, mesh, &ball, FPK_ELEMENT_PRIMITIVE, NULL) == FPK_ERROR_STALE_OBJECT);
    tracked_scene_free(&world);
    geometry_free(&cube);
}

static void what_has_no_geometry_is_never_found(void) {
    const fpk_vec3 in_line[3] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}};
    const fpk_vec3 lost[3] = {{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}};
    geometry shapes[2] = {geometry_from(in_line, 3, FPK_TRIANGLES),
                          geometry_from(lost, 3, FPK_TRIANGLES)};
    require_ok(geometry_build(&shapes[0], NULL));
    require_ok(geometry_build(&shapes[1], NULL));
    tracked_scene world = tracked_scene_create(NULL);
    require_ok(fpk_scene_commit(world.scene));
    require_ok(no_objects(world.scene, &ball, NULL));
    const tracked_object nothings[] = {
        mesh_object(&shapes[0]), mesh_object(&shapes[1]), sphere_object(vec(0, 0, 0), 0),
        box_object(vec(0, 0, 0), vec(1, 0, 0)),
        object_under(sphere_object(vec(0, 0, 0), 1), matrix_scaling(vec(1, 0, 0)))};
    for (size_t i = 0; i < 5; i++) {
        add_committed(&world, nothings[i]);
    }
    require_ok(no_objects(world.scene, &ball, NULL));
    require_ok(no_objects(world.scene, NULL, NULL));
    const fpk_object solid = add_committed(&world, sphere_object(vec(0, 0, 0), 1));
    require_ok(no_distance(world.scene, solid, 0, INFINITY, NULL));
    for (size_t i = 0; i < 5; i++) {
        const fpk_object_desc probe = object_desc(&nothings[i % 2]);
        require_ok(no_objects(world.scene, &probe, NULL));
        require_ok(no_distance(world.scene, world.objects[i].handle, solid, INFINITY, NULL));
        require_ok(no_distance(world.scene, solid, world.objects[i].handle, INFINITY, NULL));
    }
    tracked_scene_free(&world);
    geometry_free(&shapes[0]);
    geometry_free(&shapes[1]);
}

/* The objects within the ball, those in all of space, or the edges of the last object. */
static fpk_status list(const tracked_scene *world, size_t which, fpk_object *items, size_t capacity,
                       size_t *count) {
    if (which < 2) {
        return fpk_scene_overlap(world->scene, which == 0 ? &ball : NULL, NULL, items, capacity,
                                 count);
    }
    fpk_element edges[3] = {{0}};
    const fpk_status status =
        fpk_scene_overlap_elements(world->scene, world->objects[world->count - 1].handle, &ball,
                                   FPK_ELEMENT_EDGE, NULL, edges, capacity, count);
    for (size_t i = 0; i < 3; i++) {
        items[i] = (uint64_t)edges[i].index << 32 | edges[i].second;
    }
    return status;
}

static void short_arrays_and_failed_allocations_lose_nothing(void) {
    counting_heap memory = {0};
    pair_scene test;
    pair_scene_init(&test, 1, 600, 20, &(fpk_scene_desc){.allocator = counting_allocator(&memory)});
    geometry grid = geometry_grid(60);
    require_ok(geometry_build(&grid, &(fpk_mesh_desc){.selectable = true}));
    add_committed(&test.world, mesh_object(&grid));
    const size_t live = memory.live_blocks;
    for (size_t which = 0; which < 3; which++) {
        fpk_object items[3] = {0};
        size_t total = 0, count = 0;
        const size_t before = memory.calls;
        require_ok(list(&test.world, which, items, 2, &total));
        ASSERT(total > 256 && items[0] < items[1] && items[2] == 0 && memory.calls > before);
        for (size_t call = memory.calls - before; call > 0; call--) {
            memory.fail_at = memory.calls + call;
            ASSERT(list(&test.world, which, items, 2, &count) == FPK_ERROR_OUT_OF_MEMORY);
            ASSERT(count == 0 && memory.live_blocks == live);
        }
        require_ok(list(&test.world, which, items, 0, &count));
        ASSERT(count == total && memory.live_blocks == live);
    }
    const size_t calls = memory.calls;
    const fpk_object_desc small = {.shape = FPK_SHAPE_SPHERE, .sphere.radius = 2};
    fpk_hit hits[2];
    size_t count = 0;
    require_ok(fpk_scene_overlap(test.world.scene, &small, NULL, NULL, 0, &count));
    require_ok(fpk_scene_distance(test.world.scene, test.world.objects[600].handle, 0, INFINITY,
                                  NULL, &hits[0], &hits[1]));
    ASSERT(count > 0 && hits[0].found && memory.calls == calls);
    pair_scene_free(&test);
    geometry_free(&grid);
}

static void answers_depend_on_neither_the_jobs_nor_the_isa(void) {
    pair_scene test;
    pair_scene_init(&test, 2, 1500, 4, NULL);
    job_shuffler workers = {.random = {3}};
    for (size_t round = 0; round < 3; round++) {
        pair_scene_refilter(&test);
        const uint64_t alone = pair_scene_digest(test);
        test.filter.query.jobs = shuffled_jobs(&workers, 3);
        for (isa_cursor isa = {0}; isa_next(&isa);) {
            ASSERT_MSG(pair_scene_digest(test) == alone, "%s", isa.name);
        }
        rng_next(&test.random);
    }
    ASSERT(workers.tasks > 10);
    pair_scene_free(&test);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(bad_arguments_are_refused),
                                      TEST_CASE(what_has_no_geometry_is_never_found),
                                      TEST_CASE(short_arrays_and_failed_allocations_lose_nothing),
                                      TEST_CASE(answers_depend_on_neither_the_jobs_nor_the_isa)};
    return run_cases(cases, sizeof cases / sizeof cases[0], argc, argv);
}
