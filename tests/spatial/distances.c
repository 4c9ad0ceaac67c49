/* fpk_scene_distance against the judge, and on cases whose answers are known. */
#include "pair_scene.h"

#include "support/check.h"
#include "support/isa.h"
#include "support/runner.h"
#include "support/vec.h"
#include "support/workload.h"

#include <math.h>
#include <string.h>

typedef struct clearance {
    fpk_hit on_a, on_b;
} clearance;

/* Every ISA must give the same bits. */
static clearance measure(const tracked_scene *world, fpk_object a, fpk_object b, float max_distance,
                         const fpk_query *query) {
    fpk_hit first[2];
    require_ok(fpk_scene_distance(world->scene, a, b, max_distance, query, &first[0], &first[1]));
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        fpk_hit hits[2];
        require_ok(fpk_scene_distance(world->scene, a, b, max_distance, query, &hits[0], &hits[1]));
        ASSERT_MSG(memcmp((char *)hits, (char *)first, sizeof hits) == 0, "%s", isa.name);
    }
    ASSERT(first[0].found == first[1].found && first[0].t == first[1].t);
    return (clearance){first[0], first[1]};
}

static void check_on_object(const pair_scene *test, const fpk_hit *hit) {
    const tracked_object *object = tracked_scene_find(&test->world, hit->object);
    ASSERT(object != NULL && hit->user_data == object->desc.user_data);
    const judged_body part = body_primitive(pair_scene_body(test, object, 1), hit->primitive);
    ASSERT(judge_point_distance(to_vec3l(hit->position), part) <= PAIR_TOLERANCE);
    ASSERT(fabsl(vec3l_length(to_vec3l(hit->normal)) - 1) < 1e-5);
}

/* The points lie on the objects and are t apart, so the objects are no farther apart than that. */
static void check_witnesses(const pair_scene *test, const clearance *answer) {
    check_on_object(test, &answer->on_a);
    check_on_object(test, &answer->on_b);
    const real apart =
        vec3l_distance(to_vec3l(answer->on_a.position), to_vec3l(answer->on_b.position));
    ASSERT(fabsl(apart - answer->on_a.t) <= PAIR_TOLERANCE);
}

static void check_none_nearer(const pair_scene *test, const tracked_object *a,
                              const tracked_object *b, const clearance *answer, real max_distance) {
    const real limit = answer->on_a.found ? answer->on_a.t : max_distance;
    const real judged =
        judge_distance_below(pair_scene_body(test, a, -1), pair_scene_body(test, b, -1), limit);
    ASSERT_MSG(judged >= limit - PAIR_TOLERANCE, "%g, not %g", (double)judged, (double)limit);
}

static void named_pairs_agree_with_the_judge(void) {
    size_t clashes = 0, apart = 0;
    for (uint64_t seed = 0; seed < reduced(20); seed++) {
        pair_scene test;
        pair_scene_init(&test, seed, 16, 1.5F, NULL);
        for (size_t i = 0; i < 32; i++) {
            pair_scene_refilter(&test);
            const tracked_object *a = &test.world.objects[i % 16];
            const tracked_object *b = &test.world.objects[rng_below(&test.random, 16)];
            const clearance answer =
                measure(&test.world, a->handle, b->handle, INFINITY, &test.filter.query);
            check_none_nearer(&test, a, b, &answer, INFINITY);
            if (answer.on_a.found) {
                ASSERT(answer.on_a.object == a->handle && answer.on_b.object == b->handle);
                check_witnesses(&test, &answer);
                *(answer.on_a.t == 0 ? &clashes : &apart) += 1;
            }
        }
        pair_scene_free(&test);
    }
    ASSERT(clashes > reduced(60) && apart > reduced(200));
}

/* Returns the best of the answers for each other object by name. */
static clearance nearest_by_name(const pair_scene *test, const tracked_object *a, float limit) {
    clearance best = {0};
    for (size_t i = 0; i < test->world.count; i++) {
        const tracked_object *b = &test->world.objects[i];
        clearance next = {0};
        if (b != a && pair_scene_allows(test, b)) {
            require_ok(fpk_scene_distance(test->world.scene, a->handle, b->handle, limit,
                                          &test->filter.query, &next.on_a, &next.on_b));
        }
        if (next.on_a.found && (!best.on_a.found || next.on_a.t < best.on_a.t)) {
            best = next;
        }
    }
    return best;
}

static void the_nearest_other_object_is_the_best_of_the_named_ones(void) {
    size_t found = 0, missed = 0;
    for (uint64_t seed = 0; seed < reduced(10); seed++) {
        pair_scene test;
        pair_scene_init(&test, 100 + seed, 40, seed % 2 ? 3 : 8, NULL);
        for (size_t i = 0; i < 20; i++) {
            pair_scene_refilter(&test);
            const tracked_object *a = &test.world.objects[i];
            const float limit = i % 2 ? INFINITY : 0.5F;
            const clearance answer = measure(&test.world, a->handle, 0, limit, &test.filter.query);
            const clearance expected = nearest_by_name(&test, a, limit);
            ASSERT(memcmp((const char *)&answer, (const char *)&expected, sizeof answer) == 0);
            *(answer.on_a.found ? &found : &missed) += 1;
        }
        pair_scene_free(&test);
    }
    ASSERT(found > reduced(80) && missed > reduced(10));
}

/* Each primitive of `shape` as an object of its own, so that no BVH of a mesh has a say. */
static void check_against_single_primitives(geometry *shape, matrix first, tracked_object other) {
    tracked_scene world = tracked_scene_create(NULL);
    const fpk_object b = add_committed(&world, other);
    const fpk_object a = add_committed(&world, object_under(mesh_object(shape), first));
    const clearance whole = measure(&world, a, b, INFINITY, NULL);
    ASSERT(whole.on_a.found);
    for (uint32_t i = 0; i < geometry_primitive_count(shape); i++) {
        const fpk_vec3 corners[3] = {geometry_corner(shape, i, 0), geometry_corner(shape, i, 1),
                                     geometry_corner(shape, i, 2)};
        geometry single = geometry_from(corners, 3, FPK_TRIANGLES);
        require_ok(geometry_build(&single, NULL));
        const fpk_object part = add_committed(&world, object_under(mesh_object(&single), first));
        fpk_hit on_a, on_b;
        require_ok(fpk_scene_distance(world.scene, part, b, INFINITY, NULL, &on_a, &on_b));
        ASSERT(i < whole.on_a.primitive ? on_a.t > whole.on_a.t : on_a.t >= whole.on_a.t);
        ASSERT(i != whole.on_a.primitive ||
               (on_a.t == whole.on_a.t && on_b.primitive == whole.on_b.primitive));
        require_ok(tracked_scene_remove(&world, 2));
        geometry_free(&single);
    }
    tracked_scene_free(&world);
}

static void deep_trees_give_the_smallest_of_the_nearest_primitives(void) {
    rng random = {5};
    geometry shapes[2] = {geometry_blob(&random, 7, 0.1F), geometry_grid(18)};
    for (size_t i = 0; i < 2; i++) {
        geometry_shuffle(&shapes[i], &random);
        require_ok(geometry_build(&shapes[i], NULL));
    }
    for (size_t i = 0; i < reduced(24); i++) {
        const matrix first = random_transform(&random, (transform_kind)(i % 5), 1.5F);
        tracked_object other = random_object(&random, shapes, 2, 1.5F);
        if (i % 3 == 1) { /* parallel faces, or the same blob a little to one side */
            other = object_under(mesh_object(&shapes[i % 2]),
                                 matrix_then(matrix_translation(vec(0.3F, 0, 0.25F)), first));
        }
        check_against_single_primitives(&shapes[i % 2], first, other);
    }
    geometry_free(&shapes[0]);
    geometry_free(&shapes[1]);
}

/* Two lone triangles are always measured, so the best of all such pairs owes nothing to a bound. */
static void check_against_single_pairs(geometry shapes[2], const matrix transforms[2]) {
    enum { MAX_COUNT = 64 };
    const uint32_t count = (uint32_t)geometry_primitive_count(&shapes[0]);
    ASSERT(count <= MAX_COUNT);
    tracked_scene world = tracked_scene_create(NULL);
    geometry singles[2][MAX_COUNT];
    fpk_object parts[2][MAX_COUNT];
    fpk_object wholes[2];
    for (size_t side = 0; side < 2; side++) {
        geometry *shape = &shapes[side];
        for (uint32_t i = 0; i < count; i++) {
            const fpk_vec3 corners[3] = {geometry_corner(shape, i, 0), geometry_corner(shape, i, 1),
                                         geometry_corner(shape, i, 2)};
            singles[side][i] = geometry_from(corners, 3, FPK_TRIANGLES);
            require_ok(geometry_build(&singles[side][i], NULL));
            parts[side][i] = add_committed(
                &world, object_under(mesh_object(&singles[side][i]), transforms[side]));
        }
        wholes[side] = add_committed(&world, object_under(mesh_object(shape), transforms[side]));
    }
    const clearance whole = measure(&world, wholes[0], wholes[1], INFINITY, NULL);
    const uint32_t best = whole.on_a.primitive * count + whole.on_b.primitive;
    for (uint32_t pair = 0; pair < count * count; pair++) {
        fpk_hit on_a, on_b;
        require_ok(fpk_scene_distance(world.scene, parts[0][pair / count], parts[1][pair % count],
                                      INFINITY, NULL, &on_a, &on_b));
        ASSERT(pair < best ? on_a.t > whole.on_a.t : on_a.t >= whole.on_a.t);
        ASSERT(pair != best || on_a.t == whole.on_a.t);
    }
    tracked_scene_free(&world);
    for (uint32_t i = 0; i < count; i++) {
        geometry_free(&singles[0][i]);
        geometry_free(&singles[1][i]);
    }
}

/* Slanted sheets that lie exactly over each other, and concentric balls, tie within rounding.
 * The two are numbered differently, or a triangle and its own copy would win every tie. */
static void near_ties_give_the_best_of_all_pairs(void) {
    rng random = {8};
    for (size_t i = 0; i < reduced(40); i++) {
        const bool is_sheet = i % 4 != 3;
        const float slopes[2] = {0.3F + 0.07F * (float)i, 0.7F};
        geometry shapes[2];
        for (size_t side = 0; side < 2; side++) {
            shapes[side] = is_sheet ? geometry_grid(5) : geometry_blob(&random, 2, 0);
            fpk_vec3 *vertices = shapes[side].vertices;
            for (size_t j = 0; is_sheet && j < shapes[side].vertex_count; j++) {
                vertices[j].z = slopes[0] * vertices[j].x + slopes[1] * vertices[j].y;
            }
            geometry_shuffle(&shapes[side], &random);
            require_ok(geometry_build(&shapes[side], NULL));
        }
        const float gap = ldexpf(1, -(int)(i % 7));
        const matrix transforms[2] = {
            matrix_identity(), is_sheet
                                   ? matrix_translation(vec(gap * slopes[0], gap * slopes[1], -gap))
                                   : matrix_scaling(vec(1 + gap, 1 + gap, 1 + gap))};
        check_against_single_pairs(shapes, transforms);
        geometry_free(&shapes[0]);
        geometry_free(&shapes[1]);
    }
}

static void ties_go_to_the_smaller_object_and_primitive(void) {
    geometry grid = geometry_grid(32);
    require_ok(geometry_build(&grid, NULL));
    tracked_scene world = tracked_scene_create(NULL);
    fpk_object sheets[3];
    for (size_t i = 0; i < 3; i++) {
        const matrix lift = matrix_translation(vec(0, 0, 0.5F * (float)i));
        sheets[i] = add_committed(&world, object_under(mesh_object(&grid), lift));
    }
    const clearance answer = measure(&world, sheets[1], 0, 0.5F, NULL);
    ASSERT(answer.on_b.object == sheets[0] && answer.on_a.t == 0.5F);
    ASSERT(answer.on_a.primitive == 0 && answer.on_b.primitive == 0);
    ASSERT(answer.on_b.front_face && !answer.on_a.front_face);
    ASSERT(!measure(&world, sheets[1], 0, nextafterf(0.5F, 0), NULL).on_a.found);
    const clearance itself = measure(&world, sheets[2], sheets[2], 0, NULL);
    ASSERT(itself.on_a.found && itself.on_a.t == 0 && itself.on_b.object == sheets[2]);
    tracked_scene_free(&world);
    geometry_free(&grid);
}

static void a_solid_is_filled_and_a_mesh_is_hollow(void) {
    geometry cube = geometry_cube(2);
    require_ok(geometry_build(&cube, NULL));
    tracked_scene world = tracked_scene_create(NULL);
    const fpk_object ball = add_committed(&world, sphere_object(vec(0.25F, 0, 0), 0.25F));
    const fpk_object shell = add_committed(&world, mesh_object(&cube));
    const fpk_object block = add_committed(&world, box_object(vec(-2, -2, -2), vec(2, 2, 2)));
    const clearance hollow = measure(&world, ball, shell, INFINITY, NULL);
    ASSERT(hollow.on_a.t == 0.5F && hollow.on_a.normal.x == 1 && hollow.on_b.position.x == 1);
    ASSERT(measure(&world, ball, block, 0, NULL).on_a.found);
    ASSERT(measure(&world, block, shell, 0, NULL).on_a.found);
    tracked_scene_free(&world);
    geometry_free(&cube);
}

static void distances_hold_at_any_scale(void) {
    for (int exponent = -110; exponent <= 110; exponent += 10) {
        const float size = ldexpf(1, exponent);
        geometry cube = geometry_cube(4);
        geometry_move(&cube, size, vec(0, 0, 0));
        require_ok(geometry_build(&cube, NULL));
        tracked_scene world = tracked_scene_create(NULL);
        const fpk_object a = add_committed(&world, mesh_object(&cube));
        const matrix aside = matrix_translation(vec(5 * size, 6 * size, 0));
        add_committed(&world, object_under(mesh_object(&cube), aside));
        ASSERT_MSG(measure(&world, a, 0, INFINITY, NULL).on_a.t == 5 * size, "2^%d", exponent);
        add_committed(&world, sphere_object(vec(0, 0, -4 * size), size));
        ASSERT_MSG(measure(&world, a, 0, INFINITY, NULL).on_a.t == 2 * size, "2^%d", exponent);
        tracked_scene_free(&world);
        geometry_free(&cube);
    }
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(named_pairs_agree_with_the_judge),
        TEST_CASE(the_nearest_other_object_is_the_best_of_the_named_ones),
        TEST_CASE(deep_trees_give_the_smallest_of_the_nearest_primitives),
        TEST_CASE(near_ties_give_the_best_of_all_pairs),
        TEST_CASE(ties_go_to_the_smaller_object_and_primitive),
        TEST_CASE(a_solid_is_filled_and_a_mesh_is_hollow),
        TEST_CASE(distances_hold_at_any_scale)};
    return run_cases(cases, sizeof cases / sizeof cases[0], argc, argv);
}
