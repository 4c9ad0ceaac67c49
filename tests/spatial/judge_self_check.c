/* The distance judge against known answers, and its two methods against each other. */
#include "judge_distance.h"
#include "support/check.h"
#include "support/runner.h"
#include "support/vec.h"
#include "support/workload.h"

static void expect_near(real distance, real expected) {
    ASSERT_MSG(distance == expected || fabsl(distance - expected) < 2e-7L, "%.12g, not %.12g",
               (double)distance, (double)expected);
}

static void solids_are_at_known_distances(void) {
    const tracked_object ball = sphere_object(vec(0, 0, 0), 1);
    const tracked_object egg = object_under(ball, matrix_scaling(vec(3, -1, 0)));
    const tracked_object box = box_object(vec(3, 4, -1), vec(5, 5, 1));
    const tracked_object rod = capsule_object(vec(-9, 0, 3), vec(9, 0, 3), 0.5F);
    expect_near(judge_distance(body_of(&ball, NULL), body_of(&box, NULL)), 4);
    expect_near(judge_distance(body_of(&egg, NULL), body_of(&rod, NULL)), 2.5L);
    expect_near(judge_point_distance((vec3l){6, 0, 4}, body_of(&egg, NULL)), 5);
    ASSERT(judge_point_distance((vec3l){4, 4.25L, 0.5L}, body_of(&box, NULL)) == 0);
    const judged_body touching = body_moved(body_of(&ball, NULL), (vec3l){2, 4.5L, 0});
    ASSERT(judge_distance(touching, body_of(&box, NULL)) == 0);
}

static void planes_leave_the_part_that_they_keep(void) {
    const tracked_object ball = sphere_object(vec(0, 0, 0), 5);
    const tracked_object box = box_object(vec(0, 0, 0), vec(3, 1, 1));
    const fpk_plane planes[] = {{{2, 0, 0}, -6}, {{0, 1, 0}, -4.01F}};
    fpk_query query = {.clip_planes = planes, .clip_plane_count = 1};
    expect_near(judge_point_distance((vec3l){0, 8, 0}, body_of(&ball, &query)), 5);
    expect_near(judge_point_distance((vec3l){0, 0, 0}, body_of(&box, &query)), 3);
    query.clip_plane_count = 2;
    ASSERT(!judge_is_kept(body_of(&ball, &query)));
}

/* Apart, a box is as far from anything as the mesh of its faces is. */
static void the_program_agrees_with_the_closed_forms(void) {
    rng random = {14};
    geometry cube = geometry_cube(1);
    geometry soups[3];
    for (size_t i = 0; i < 3; i++) {
        soups[i] = geometry_soup(&random, (fpk_topology)i, 6, 0.5F);
    }
    const tracked_object box = box_object(vec(-1, -1, -1), vec(1, 1, 1));
    for (size_t i = 0; i < reduced(300); i++) {
        const matrix place = random_transform(&random, i % TRANSFORM_KIND_COUNT, 1);
        const tracked_object solid = object_under(box, place);
        const tracked_object faces = object_under(mesh_object(&cube), place);
        const tracked_object other = random_object(&random, soups, 3, 1);
        const vec3l offset = vec3l_scale(to_vec3l(rng_direction(&random)), 12);
        const fpk_plane plane = {rng_direction(&random), 0};
        judged_body far = body_moved(body_of(&other, NULL), offset);
        far.planes = &plane;
        far.plane_count = rng_below(&random, 2);
        far.plane_margin = -vec3l_dot(to_vec3l(plane.normal), offset);
        expect_near(judge_distance(far, body_of(&solid, NULL)),
                    judge_distance(body_of(&faces, NULL), far));
    }
    geometry_free(&cube);
    for (size_t i = 0; i < 3; i++) {
        geometry_free(&soups[i]);
    }
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(solids_are_at_known_distances),
                                      TEST_CASE(planes_leave_the_part_that_they_keep),
                                      TEST_CASE(the_program_agrees_with_the_closed_forms)};
    return run_cases(cases, sizeof cases / sizeof cases[0], argc, argv);
}
