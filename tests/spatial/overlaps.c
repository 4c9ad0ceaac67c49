/* fpk_scene_overlap and fpk_scene_overlap_elements against the judge, and where shapes just touch.
 */
#include "pair_scene.h"

#include "support/check.h"
#include "support/isa.h"
#include "support/jobs.h"
#include "support/runner.h"
#include "support/vec.h"
#include "support/workload.h"

#include <math.h>
#include <string.h>

enum { MAX_LISTED = 256 };

typedef struct tally {
    size_t touched, missed;
} tally;

/* Only what is within the tolerance of touching may go either way. `probe` may be NULL. */
static void check_verdict(const pair_scene *test, const tracked_object *probe,
                          const tracked_object *object, bool is_listed, tally *counts) {
    const judged_body body = pair_scene_body(test, object, is_listed ? 1 : -1);
    if (probe == NULL) {
        ASSERT(judge_is_kept(body) == is_listed);
    } else {
        const real gap = judge_distance_below(body_of(probe, NULL), body, 2 * PAIR_TOLERANCE);
        ASSERT_MSG(is_listed ? gap <= PAIR_TOLERANCE : gap > 0, "%g", (double)gap);
    }
    *(is_listed ? &counts->touched : &counts->missed) += 1;
}

static void check_objects(const pair_scene *test, const tracked_object *probe, tally *counts) {
    const fpk_object_desc desc = probe != NULL ? object_desc(probe) : (fpk_object_desc){0};
    fpk_object listed[MAX_LISTED];
    size_t count = 0, next = 0;
    require_ok(fpk_scene_overlap(test->world.scene, probe != NULL ? &desc : NULL,
                                 &test->filter.query, listed, MAX_LISTED, &count));
    for (size_t i = 0; i < test->world.count; i++) { /* they are in the order of their handles */
        const tracked_object *object = &test->world.objects[i];
        const bool is_listed = next < count && listed[next] == object->handle;
        next += is_listed;
        if (pair_scene_allows(test, object)) {
            check_verdict(test, probe, object, is_listed, counts);
        } else {
            ASSERT(!is_listed);
        }
    }
    ASSERT(next == count);
}

static void probes_touch_the_objects_that_the_judge_says(void) {
    tally counts = {0};
    for (uint64_t seed = 0; seed < reduced(30); seed++) {
        pair_scene test;
        pair_scene_init(&test, seed, 20, 3, NULL);
        for (size_t i = 0; i < 12; i++) {
            pair_scene_refilter(&test);
            const tracked_object probe = pair_scene_probe(&test);
            check_objects(&test, &probe, &counts);
        }
        pair_scene_free(&test);
    }
    ASSERT(counts.touched > reduced(150) && counts.missed > reduced(500));
}

static void planes_alone_keep_the_objects_that_the_judge_says(void) {
    tally counts = {0};
    for (uint64_t seed = 0; seed < reduced(30); seed++) {
        pair_scene test;
        pair_scene_init(&test, 50 + seed, 120, 5, NULL);
        fpk_plane planes[6];
        for (size_t i = 0; i < 6; i++) {
            planes[i].normal = rng_direction(&test.random);
            planes[i].offset = rng_range(&test.random, 0, 4);
        }
        test.filter.query.clip_planes = planes;
        test.filter.query.clip_plane_count = seed % 7;
        check_objects(&test, NULL, &counts);
        pair_scene_free(&test);
    }
    ASSERT(counts.touched > reduced(300) && counts.missed > reduced(60));
}

typedef struct element_answer {
    fpk_element items[MAX_LISTED];
    bool is_judged[MAX_LISTED];
    size_t count;
} element_answer;

/* Judges an element as a mesh of its own. `vertices` has `count` numbers. */
static void check_element(const pair_scene *test, const tracked_object *probe,
                          const tracked_object *object, fpk_element name, const uint32_t *vertices,
                          size_t count, element_answer *answer, tally *counts) {
    ASSERT(count >= 1 && count <= 3);
    bool is_listed = false;
    for (size_t i = 0; i < answer->count; i++) {
        if (answer->items[i].index == name.index && answer->items[i].second == name.second) {
            is_listed = answer->is_judged[i] = true;
        }
    }
    fpk_vec3 corners[6];
    for (size_t i = 0; i < count; i++) {
        corners[i] = object->geometry->vertices[vertices[i]];
    }
    static const fpk_topology topologies[] = {FPK_POINTS, FPK_LINES, FPK_TRIANGLES};
    fpk_topology topology = topologies[count - 1];
    if (count == 3 && vec3l_length(vec3l_cross(to_vec3l(vec_sub(corners[1], corners[0])),
                                               to_vec3l(vec_sub(corners[2], corners[0])))) == 0) {
        /* The judge skips a triangle with no area, so it gets the sides. */
        memcpy(corners + 3, corners, 3 * sizeof *corners);
        count = 6;
        topology = FPK_LINES;
    }
    geometry alone = geometry_from(corners, count, topology);
    alone.bounding_radius = object->geometry->bounding_radius;
    tracked_object element = *object;
    element.geometry = &alone;
    check_verdict(test, probe, &element, is_listed, counts);
    geometry_free(&alone);
}

static void check_primitive(const pair_scene *test, const tracked_object *probe,
                            const tracked_object *object, fpk_element_kind kind, uint32_t primitive,
                            element_answer *answer, tally *counts) {
    const geometry *shape = object->geometry;
    const size_t corners = shape->index_count / geometry_primitive_count(shape);
    const uint32_t *numbers = shape->indices + corners * primitive;
    for (size_t i = 0; i < corners; i++) {
        if (isnan(shape->vertices[numbers[i]].x)) {
            return;
        }
    }
    if (kind == FPK_ELEMENT_PRIMITIVE) {
        check_element(test, probe, object, (fpk_element){primitive, 0}, numbers, corners, answer,
                      counts);
    }
    for (size_t i = 0; i < corners; i++) {
        const uint32_t ends[2] = {numbers[i], numbers[(i + 1) % corners]};
        if (kind == FPK_ELEMENT_VERTEX) {
            check_element(test, probe, object, (fpk_element){ends[0], 0}, ends, 1, answer, counts);
        } else if (kind == FPK_ELEMENT_EDGE && ends[0] != ends[1]) {
            const fpk_element name = {ends[ends[0] > ends[1]], ends[ends[0] < ends[1]]};
            check_element(test, probe, object, name, ends, 2, answer, counts);
        }
    }
}

static void check_elements(const pair_scene *test, const tracked_object *probe,
                           const tracked_object *object, fpk_element_kind kind, tally *counts) {
    const fpk_object_desc desc = probe != NULL ? object_desc(probe) : (fpk_object_desc){0};
    element_answer answer = {0};
    require_ok(fpk_scene_overlap_elements(test->world.scene, object->handle,
                                          probe != NULL ? &desc : NULL, kind, &test->filter.query,
                                          answer.items, MAX_LISTED, &answer.count));
    ASSERT(answer.count <= MAX_LISTED);
    for (uint32_t i = 0;
         pair_scene_allows(test, object) && i < geometry_primitive_count(object->geometry); i++) {
        check_primitive(test, probe, object, kind, i, &answer, counts);
    }
    for (size_t i = 0; i < answer.count; i++) {
        const fpk_element *item = &answer.items[i];
        ASSERT(answer.is_judged[i]);
        ASSERT(i == 0 || item[-1].index < item->index ||
               (item[-1].index == item->index && item[-1].second < item->second));
    }
}

static void probes_touch_the_elements_that_the_judge_says(void) {
    tally counts[3] = {{0}};
    for (uint64_t seed = 0; seed < reduced(100); seed++) {
        pair_scene test;
        pair_scene_init(&test, 200 + seed, 16, 0.7F, NULL);
        for (size_t i = 0; i < test.world.count; i++) {
            pair_scene_refilter(&test);
            const tracked_object probe = pair_scene_probe(&test);
            if (test.world.objects[i].geometry != NULL) {
                check_elements(&test, i % 5 == 0 ? NULL : &probe, &test.world.objects[i],
                               (fpk_element_kind)(i % 3), &counts[i % 3]);
            }
        }
        pair_scene_free(&test);
    }
    for (size_t kind = 0; kind < 3; kind++) {
        ASSERT(counts[kind].touched > reduced(100) && counts[kind].missed > reduced(100));
    }
}

static size_t count_touched(const tracked_scene *world, tracked_object probe, float x) {
    probe = object_under(probe, matrix_translation(vec(x, 0, 0)));
    const fpk_object_desc desc = object_desc(&probe);
    size_t count = 0;
    require_ok(fpk_scene_overlap(world->scene, &desc, NULL, NULL, 0, &count));
    return count;
}

static void touching_counts_and_the_next_float_does_not(void) {
    geometry cube = geometry_cube(6);
    require_ok(geometry_build(&cube, NULL));
    const tracked_object shapes[] = {mesh_object(&cube), box_object(vec(-1, -1, -1), vec(1, 1, 1)),
                                     sphere_object(vec(0, 0, 0), 1),
                                     capsule_object(vec(0, -1, 0), vec(0, 1, 0), 1)};
    tracked_scene world = tracked_scene_create(NULL);
    for (size_t i = 0; i < 4; i++) {
        add_committed(&world, shapes[i]);
    }
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        for (size_t i = 0; i < 4; i++) {
            ASSERT(count_touched(&world, shapes[i], 2) == 4);
            ASSERT(count_touched(&world, shapes[i], nextafterf(2, 3)) == 0);
        }
        ASSERT(count_touched(&world, sphere_object(vec(0, 0, 0), 0), 1) == 4);
        ASSERT(count_touched(&world, sphere_object(vec(0, 0, 0), 0.5F), 0) == 3);
    }
    tracked_scene_free(&world);
    geometry_free(&cube);
}

/* The grid's vertices are 1/64 apart, so a radius of 5/64 passes through twelve of them. */
static void a_brush_takes_the_vertices_on_its_rim(void) {
    geometry grid = geometry_grid(128);
    require_ok(geometry_build(&grid, &(fpk_mesh_desc){.selectable = true}));
    tracked_scene world = tracked_scene_create(NULL);
    const fpk_object sheet = add_committed(&world, mesh_object(&grid));
    job_shuffler workers = {.random = {1}};
    const fpk_query query = {.jobs = shuffled_jobs(&workers, 3)};
    const float radii[] = {5.0F / 64, nextafterf(5.0F / 64, 0), 2};
    const size_t expected[] = {81, 69, grid.vertex_count};
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        for (size_t i = 0; i < 3; i++) {
            const fpk_object_desc brush = {.shape = FPK_SHAPE_SPHERE, .sphere.radius = radii[i]};
            size_t count = 0;
            require_ok(fpk_scene_overlap_elements(world.scene, sheet, &brush, FPK_ELEMENT_VERTEX,
                                                  &query, NULL, 0, &count));
            ASSERT_MSG(count == expected[i], "%zu", count);
        }
    }
    ASSERT(workers.tasks > 0);
    tracked_scene_free(&world);
    geometry_free(&grid);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(probes_touch_the_objects_that_the_judge_says),
                                      TEST_CASE(planes_alone_keep_the_objects_that_the_judge_says),
                                      TEST_CASE(probes_touch_the_elements_that_the_judge_says),
                                      TEST_CASE(touching_counts_and_the_next_float_does_not),
                                      TEST_CASE(a_brush_takes_the_vertices_on_its_rim)};
    return run_cases(cases, sizeof cases / sizeof cases[0], argc, argv);
}
