/* Checks seeded random scenes, cameras and filters against the selection oracle. The environment
 * variable FASTPICK_TRIALS multiplies their number. */
#include "select_oracle.h"

#include "support/check.h"
#include "support/isa.h"
#include "support/runner.h"
#include "support/vec.h"
#include "support/workload.h"

#include <stdlib.h>

enum { OBJECTS = 24, MAX_PATH_POINTS = 40 };

/* `tally` counts the oracle's answers, to show that few are MAYBE. */
static void expect_answers(const scenario *test, const selection *result, fpk_select_mode mode,
                           const tristate *expected, uint64_t seed, size_t tally[3]) {
    for (size_t i = 1; i < result->count; i++) {
        ASSERT(result->objects[i - 1] < result->objects[i]);
    }
    size_t known = 0;
    for (size_t i = 0; i < test->world.count; i++) {
        const bool selected = selection_has(result, test->world.objects[i].handle);
        if (expected[i] == (selected ? NO : YES)) {
            fail("seed %d, mode %d: object %zu is wrongly %s", (int)seed, mode, i,
                 selected ? "selected" : "left out");
        }
        known += selected;
        tally[expected[i]]++;
    }
    ASSERT(known == result->count);
}

static void expect_selection(const scenario *test, const region *area, fpk_select_mode mode,
                             const tristate *expected, uint64_t seed, size_t tally[3]) {
    selection result;
    ASSERT(scenario_select(test, area, mode, &result) == FPK_OK);
    expect_answers(test, &result, mode, expected, seed, tally);
}

static void expect_decided(const size_t tally[3]) {
    ASSERT_MSG(tally[YES] > reduced(50) && tally[YES] > 3 * tally[MAYBE],
               "%zu yes, %zu maybe, %zu no", tally[YES], tally[MAYBE], tally[NO]);
}

static void check_region(scenario *test, uint64_t seed, size_t tallies[2][3]) {
    const region area = scenario_region(test);
    tristate touching[MAX_SELECTED], enclosed[MAX_SELECTED];
    oracle_touching_and_enclosed(test, &area, touching, enclosed);
    expect_selection(test, &area, FPK_SELECT_TOUCHING, touching, seed, tallies[0]);
    expect_selection(test, &area, FPK_SELECT_ENCLOSED, enclosed, seed, tallies[1]);
}

static void touching_and_enclosed(void) {
    size_t tallies[2][3] = {{0}};
    for (uint64_t seed = 0; seed < scenario_count(250); seed++) {
        scenario test;
        scenario_init(&test, seed, OBJECTS, NULL);
        check_region(&test, seed, tallies);
        scenario_free(&test);
    }
    expect_decided(tallies[0]);
    expect_decided(tallies[1]);
}

/* Small instances of a few meshes: whole subtrees lie in the region, and many on its border. */
static void touching_and_enclosed_among_many_objects(void) {
    size_t tallies[2][3] = {{0}};
    for (uint64_t seed = 0; seed < scenario_count(3); seed++) {
        scenario test;
        scenario_init(&test, seed, OBJECTS, NULL);
        while (test.world.count < MAX_SELECTED) {
            const size_t i = test.world.count;
            const matrix placed = random_transform(
                &test.random, (transform_kind)(i / SCENARIO_SHAPES % TRANSFORM_KIND_COUNT), 4);
            const matrix small = matrix_then(matrix_scaling(vec(0.2F, 0.2F, 0.2F)), placed);
            require_ok(tracked_scene_add(
                &test.world, object_under(mesh_object(&test.shapes[i % SCENARIO_SHAPES]), small)));
        }
        require_ok(fpk_scene_commit(test.world.scene));
        for (int look = 0; look < 8; look++) {
            scenario_randomize_view(&test);
            check_region(&test, seed, tallies);
        }
        scenario_free(&test);
    }
    expect_decided(tallies[0]);
    expect_decided(tallies[1]);
}

/* A stroke that wanders round the viewport's middle some times, with a shaking hand. */
static void draw_scribble(scenario *test, fpk_vec2 *points, size_t count) {
    const fpk_rect screen = test->camera.viewport;
    const double loops = 1 + rng_below(&test->random, 9);
    const float shake = rng_one_in(&test->random, 2) ? 0.004F : 0;
    for (size_t i = 0; i < count; i++) {
        const double angle = 6.283185307179586 * (double)i / (double)count;
        const double x = 0.3 * cos(loops * angle) + 0.15 * cos(angle + 1);
        const double y = 0.3 * sin(loops * angle) + 0.12 * sin(angle);
        points[i].x =
            screen.x + screen.width * ((float)x + 0.5F + rng_range(&test->random, -shake, shake));
        points[i].y =
            screen.y + screen.height * ((float)y + 0.5F + rng_range(&test->random, -shake, shake));
    }
}

static void check_scribble(scenario *test, size_t count, uint64_t seed, size_t tallies[2][3]) {
    fpk_vec2 *points = calloc(count, sizeof *points);
    ASSERT(points != NULL);
    draw_scribble(test, points, count);
    tristate expected[2][MAX_SELECTED];
    const outline area = outline_of_polygon(points, count);
    oracle_by_outline(test, &area, expected[FPK_SELECT_TOUCHING], expected[FPK_SELECT_ENCLOSED]);
    free(area.edges);
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        for (fpk_select_mode mode = FPK_SELECT_TOUCHING; mode <= FPK_SELECT_ENCLOSED; mode++) {
            selection result;
            require_ok(fpk_scene_select_lasso(test->world.scene, &test->camera, points, count, mode,
                                              &test->query, result.objects, MAX_SELECTED,
                                              &result.count));
            expect_answers(test, &result, mode, expected[mode], seed, tallies[mode]);
        }
    }
    free(points);
}

/* Objects of every shape, from far under the length of an edge to far over it. The longest lasso
 * has several edges in each group of its index. */
static void long_lassos_among_many_objects(void) {
    static const size_t lengths[] = {11, 67, 499, 1301};
    size_t tallies[2][3] = {{0}};
    for (uint64_t seed = 0; seed < scenario_count(12); seed++) {
        scenario test;
        scenario_init(&test, seed, 6, NULL);
        while (test.world.count < reduced(300)) {
            tracked_object object = random_object(&test.random, test.shapes, SCENARIO_SHAPES, 4);
            const float size = test.world.count % 3 == 0 ? 0.03F : 0.2F;
            object.transform = matrix_then(matrix_scaling(vec(size, size, size)), object.transform);
            require_ok(tracked_scene_add(&test.world, object));
        }
        require_ok(fpk_scene_commit(test.world.scene));
        check_scribble(&test, lengths[seed % COUNT_OF(lengths)], seed, tallies);
        scenario_free(&test);
    }
    expect_decided(tallies[0]);
    expect_decided(tallies[1]);
}

/* A rectangle, a lasso that loops and jumps, or a stroke that is thinner or thicker than its steps.
 * `points` has room for MAX_PATH_POINTS. */
static fpk_region random_region(scenario *test, fpk_region_shape shape, fpk_vec2 *points) {
    rng *random = &test->random;
    fpk_region area = {.shape = shape, .points = points};
    area.radius = rng_range(random, 0.3F, rng_one_in(random, 2) ? 4 : 16);
    area.point_count = shape == FPK_REGION_BRUSH ? 1 + rng_below(random, 9)
                                                 : 3 + rng_below(random, MAX_PATH_POINTS - 2);
    if (shape == FPK_REGION_LASSO && area.point_count > 20) {
        draw_scribble(test, points, area.point_count);
        return area;
    }
    const float step = shape == FPK_REGION_BRUSH && rng_one_in(random, 2) ? 0.1F : 1;
    points[0] = scenario_cursor(test);
    for (size_t i = 1; i < MAX_PATH_POINTS; i++) {
        const fpk_vec2 from = points[i - 1], to = scenario_cursor(test);
        points[i] = (fpk_vec2){from.x + step * (to.x - from.x), from.y + step * (to.y - from.y)};
    }
    area.rect =
        (fpk_rect){points[0].x, points[0].y, points[1].x - points[0].x, points[1].y - points[0].y};
    return area;
}

static void check_any_region(scenario *test, fpk_region_shape shape, uint64_t seed,
                             size_t tallies[3][3]) {
    fpk_vec2 points[MAX_PATH_POINTS];
    const fpk_region area = random_region(test, shape, points);
    const outline edges = outline_of_region(&area);
    tristate expected[3][MAX_SELECTED];
    oracle_by_outline(test, &edges, expected[FPK_SELECT_TOUCHING], expected[FPK_SELECT_ENCLOSED]);
    oracle_visible(test, &edges, expected[FPK_SELECT_VISIBLE]);
    free(edges.edges);
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        for (fpk_select_mode mode = FPK_SELECT_TOUCHING; mode <= FPK_SELECT_VISIBLE; mode++) {
            selection result;
            require_ok(fpk_scene_select(test->world.scene, &test->camera, &area, mode, &test->query,
                                        result.objects, MAX_SELECTED, &result.count));
            expect_answers(test, &result, mode, expected[mode], seed, tallies[mode]);
        }
    }
}

/* Small objects, of which a third are wide or biased wires and points, in front of a few large
 * ones. Round shapes are few, since the oracle is slow on them. */
static void add_styled_crowd(scenario *test, const geometry *clockwise) {
    rng *random = &test->random;
    while (test->world.count < 60) {
        const size_t i = test->world.count;
        tracked_object object = random_object(random, test->shapes, SCENARIO_SHAPES, 4);
        if (i % 12 != 0) {
            const geometry *shape = i % 3 == 1   ? &test->shapes[4 + i % 2]
                                    : i % 3 == 2 ? clockwise
                                                 : &test->shapes[i % 4];
            object = object_under(mesh_object(shape), object.transform);
        }
        const float size = i % 3 == 2 && i % 4 == 0 ? 1 : i % 5 == 0 ? 0.03F : 0.2F;
        object.transform = matrix_then(matrix_scaling(vec(size, size, size)), object.transform);
        randomize_attributes(random, &object);
        object.desc.pixel_radius =
            rng_one_in(random, 4) ? 0 : rng_range(random, 0, i % 7 == 0 ? 40 : 6);
        object.desc.depth_bias = rng_one_in(random, 2) ? rng_range(random, 0, 2) : 0;
        require_ok(tracked_scene_add(&test->world, object));
    }
    require_ok(fpk_scene_commit(test->world.scene));
}

static void every_region_with_styles_locks_and_caps(void) {
    size_t tallies[3][3] = {{0}};
    for (uint64_t seed = 0; seed < scenario_count(45); seed++) {
        scenario test;
        scenario_init(&test, seed, 4, NULL);
        geometry clockwise = geometry_rewound(geometry_blob(&test.random, 2, 0.2F));
        require_ok(geometry_build(&clockwise, NULL));
        add_styled_crowd(&test, &clockwise);
        scenario_randomize_view(&test);
        test.query.blocking_layers = rng_one_in(&test.random, 3) ? rng_below(&test.random, 15) : 0;
        test.query.x_ray = rng_one_in(&test.random, 2); /* it changes nothing here */
        if (rng_one_in(&test.random, 2)) {
            test.query.cap_sections = true;
            test.query.clip_plane_count = 1 + rng_below(&test.random, 2);
            test.planes[0].offset /= 4;
        }
        check_any_region(&test, (fpk_region_shape)(seed % 3), seed, tallies);
        scenario_free(&test);
        geometry_free(&clockwise);
    }
    for (size_t mode = 0; mode < 3; mode++) {
        expect_decided(tallies[mode]);
    }
}

static void visible(void) {
    size_t tally[3] = {0};
    for (uint64_t seed = 0; seed < scenario_count(150); seed++) {
        scenario test;
        scenario_init(&test, seed, OBJECTS, NULL);
        const region area = scenario_region(&test);
        tristate visible[OBJECTS];
        const outline edges = outline_of_polygon(area.points, area.count);
        oracle_visible(&test, &edges, visible);
        free(edges.edges);
        expect_selection(&test, &area, FPK_SELECT_VISIBLE, visible, seed, tally);
        scenario_free(&test);
    }
    expect_decided(tally);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(touching_and_enclosed),
        TEST_CASE(touching_and_enclosed_among_many_objects),
        TEST_CASE(long_lassos_among_many_objects),
        TEST_CASE(every_region_with_styles_locks_and_caps),
        TEST_CASE(visible),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
