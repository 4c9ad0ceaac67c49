/* Checks clicks and snaps in seeded random scenes, cameras and filters against their oracle. */
#include "select_oracle.h"

#include "support/check.h"
#include "support/oracle.h"
#include "support/runner.h"
#include "support/vec.h"
#include "support/workload.h"

#include <stdlib.h>

enum { OBJECTS = 24, STYLED_OBJECTS = 10, MAX_OBJECTS = OBJECTS + STYLED_OBJECTS };

static click perform(const scenario *test, click made) {
    const fpk_scene *scene = test->world.scene;
    require_ok(made.kinds == 0 ? fpk_scene_pick_near(scene, &test->camera, made.cursor, made.radius,
                                                     &test->query, &made.hit)
                               : fpk_scene_snap(scene, &test->camera, made.cursor, made.radius,
                                                made.kinds, &test->query, &made.hit, &made.kind));
    return made;
}

static click random_click(scenario *test) {
    click made = {.cursor = scenario_cursor(test)};
    made.radius = rng_range(&test->random, 0.5F, 8);
    made.kinds = rng_one_in(&test->random, 3) ? 0 : 1 + rng_below(&test->random, 15);
    if ((test->query.blocking_layers != 0 || test->query.x_ray) && rng_one_in(&test->random, 4)) {
        /* Locks and x_ray change these kinds the most, and the others would outrank them. */
        made.kinds = rng_one_in(&test->random, 2) ? FPK_SNAP_SURFACE : FPK_SNAP_EDGE;
    }
    return perform(test, made);
}

/* Adds points and lines of every class of size, some of them biased, around x = offset. */
static void add_styled_objects(scenario *test, float offset) {
    static const float largest_radii[] = {0, 4, 4, 8, 24};
    rng *random = &test->random;
    for (size_t i = 0; i < STYLED_OBJECTS; i++) {
        const matrix placed =
            random_transform(random, (transform_kind)(i % TRANSFORM_KIND_COUNT), 4);
        tracked_object object =
            object_under(mesh_object(&test->shapes[4 + i % 2]),
                         matrix_then(placed, matrix_translation(vec(offset, 0, 0))));
        randomize_attributes(random, &object);
        object.desc.pixel_radius = largest_radii[rng_below(random, 5)] * rng_range(random, 0, 1);
        object.desc.depth_bias = rng_one_in(random, 2) ? rng_range(random, 0, 2) : 0;
        require_ok(tracked_scene_add(&test->world, object));
    }
    require_ok(fpk_scene_commit(test->world.scene));
}

/* A scenario with its objects as the oracle takes them. */
typedef struct judged_scene {
    scenario test;
    faceted_object faceted[MAX_OBJECTS];
} judged_scene;

/* With `has_extras`, it may have draw styles, locked layers and x_ray. */
static void judged_scene_init(judged_scene *judged, uint64_t seed, bool has_extras) {
    scenario *test = &judged->test;
    scenario_init(test, seed, OBJECTS, NULL);
    if (has_extras) {
        if (!rng_one_in(&test->random, 3)) {
            add_styled_objects(test, 0);
        }
        test->query.blocking_layers =
            rng_one_in(&test->random, 2) ? rng_below(&test->random, 15) : 0;
        test->query.x_ray = seed % 3 == 0;
    }
    for (size_t i = 0; i < test->world.count; i++) {
        judged->faceted[i] = tessellate(test, &test->world.objects[i]);
    }
}

static void judged_scene_free(judged_scene *judged) {
    for (size_t i = 0; i < judged->test.world.count; i++) {
        free(judged->faceted[i].facets);
    }
    scenario_free(&judged->test);
}

static void check_clicks_and_snaps(size_t scene_count, bool has_extras) {
    size_t found[FPK_SNAP_SURFACE + 1] = {0}; /* by kind; 0 for a click */
    for (uint64_t seed = 0; seed < scenario_count(scene_count); seed++) {
        judged_scene judged;
        judged_scene_init(&judged, seed, has_extras);
        for (int i = 0; i < 20; i++) {
            const click made = random_click(&judged.test);
            const char *fault = oracle_check_click(&judged.test, judged.faceted, &made);
            if (fault != NULL) {
                fail("seed %d, click %d, kinds %u: %s", (int)seed, i, made.kinds, fault);
            }
            found[made.kind] += made.hit.found;
        }
        judged_scene_free(&judged);
    }
    /* A reduced run is too small for a quota of the rarer kinds, but must still find each. */
    const size_t quota = workload_divisor() == 1 ? scene_count / 2 : 0;
    for (size_t kind = 0; kind <= FPK_SNAP_SURFACE; kind += kind + (kind == 0)) {
        ASSERT_MSG(found[kind] > quota, "only %zu of kind %zu", found[kind], kind);
    }
}

static void clicks_and_snaps(void) {
    check_clicks_and_snaps(100, false);
}

static void clicks_and_snaps_with_styles_locks_and_x_ray(void) {
    check_clicks_and_snaps(80, true);
}

static size_t click_all(const scenario *test, const click *made, fpk_hit *hits, size_t capacity) {
    size_t count = 0;
    require_ok(fpk_scene_pick_near_all(test->world.scene, &test->camera, made->cursor, made->radius,
                                       &test->query, hits, capacity, &count));
    return count;
}

static void expect_the_best_are_kept(scenario *test, const click *made, const fpk_hit *hits,
                                     size_t count) {
    fpk_hit kept[MAX_OBJECTS + 1] = {0};
    const size_t capacity = rng_below(&test->random, count + 1);
    ASSERT(click_all(test, made, kept, capacity) == count && !kept[capacity].found);
    for (size_t i = 0; i < capacity; i++) {
        ASSERT(same_hit(&kept[i], &hits[i]));
    }
}

static void clicks_on_all_in_reach(void) {
    size_t runners_up[2] = {0}; /* without x_ray, and with it */
    for (uint64_t seed = 0; seed < scenario_count(100); seed++) {
        judged_scene judged;
        judged_scene_init(&judged, seed, true);
        scenario *test = &judged.test;
        for (int i = 0; i < 6; i++) {
            const fpk_vec2 cursor = scenario_cursor(test);
            const click made = perform(
                test, (click){.cursor = cursor, .radius = rng_range(&test->random, 0.5F, 8)});
            fpk_hit hits[MAX_OBJECTS];
            const size_t count = click_all(test, &made, hits, MAX_OBJECTS);
            ASSERT(count <= test->world.count);
            const char *fault = oracle_check_click_all(test, judged.faceted, &made, hits, count);
            if (fault != NULL) {
                fail("seed %d, click %d: %s", (int)seed, i, fault);
            }
            expect_the_best_are_kept(test, &made, hits, count);
            runners_up[test->query.x_ray] += count - (count > 0);
        }
        judged_scene_free(&judged);
    }
    ASSERT_MSG(runners_up[0] > reduced(100) && runners_up[1] > reduced(50), "%zu and %zu",
               runners_up[0], runners_up[1]);
}

static bool accept_all(void *context, const fpk_hit *hit, size_t ray) {
    (void)context, (void)hit, (void)ray;
    return true;
}

/* Fine meshes, one behind another, some far from the origin. */
static void add_many_objects(scenario *test, const geometry *blob, float offset) {
    for (int i = 0; i < 40; i++) {
        const matrix transform =
            random_transform(&test->random, (transform_kind)(i % TRANSFORM_KIND_COUNT), 4);
        const matrix moved = matrix_then(transform, matrix_translation(vec(offset, 0, 0)));
        require_ok(tracked_scene_add(&test->world, object_under(mesh_object(blob), moved)));
    }
    require_ok(fpk_scene_commit(test->world.scene));
    test->spec.eye.x += offset;
    test->spec.target.x += offset;
    test->camera = camera_from_spec(&test->spec);
}

/* A callback turns the occluder cache off, so that every candidate gets a visibility ray. */
static void compare_with_and_without_the_cache(size_t scene_count, bool has_styles) {
    size_t found = 0;
    for (uint64_t seed = 0; seed < scenario_count(scene_count); seed++) {
        scenario test;
        scenario_init(&test, seed, OBJECTS, NULL);
        geometry blob = geometry_blob(&test.random, 2 + (uint32_t)seed % 7, seed % 2 ? 0.3F : 0);
        require_ok(geometry_build(&blob, NULL));
        add_many_objects(&test, &blob, seed % 3 ? 0 : 3000);
        if (has_styles) {
            add_styled_objects(&test, seed % 3 ? 0 : 3000);
        }
        for (int i = 0; i < 60; i++) {
            test.query.accept = NULL;
            const click made = random_click(&test);
            test.query.accept = accept_all;
            test.query.opaque_layers = 0;
            const click by_rays = perform(&test, made);
            ASSERT_MSG(same_hit(&made.hit, &by_rays.hit), "seed %d, click %d", (int)seed, i);
            found += made.hit.found;
        }
        scenario_free(&test);
        geometry_free(&blob);
    }
    ASSERT(found > reduced(1000 * scene_count / 60));
}

static void the_occluder_cache_changes_no_snap(void) {
    compare_with_and_without_the_cache(60, false);
}

static void nor_one_to_wide_or_biased_points_and_lines(void) {
    compare_with_and_without_the_cache(40, true);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(clicks_and_snaps),
        TEST_CASE(clicks_and_snaps_with_styles_locks_and_x_ray),
        TEST_CASE(clicks_on_all_in_reach),
        TEST_CASE(the_occluder_cache_changes_no_snap),
        TEST_CASE(nor_one_to_wide_or_biased_points_and_lines),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
