/* Tests of the oracle itself: its arithmetic holds on this platform, and it rejects wrong answers.
 */
#include "support/exact.h"
#include "support/expect.h"
#include "support/runner.h"

/* The oracle's error bounds assume 64 or more significant bits and a 15-bit exponent, at run time:
 * an x87 unit can be set to round to 53 bits, and a C library can route sqrtl through sqrt. */
static void long_double_is_wider_than_double(void) {
    volatile real one = 1;
    volatile real tiny = FLT_TRUE_MIN;
    ASSERT((one + 0x1p-63L) - one == 0x1p-63L);
    ASSERT(sqrtl(one + 0x1p-60L) > one);
    ASSERT(fabsl(-one - 0x1p-63L) > one);
    ASSERT(fmaxl(one, one + 0x1p-63L) > one && fminl(one, one - 0x1p-63L) < one);
    ASSERT(ldexpl(one + 0x1p-63L, -2000) == 0x1p-2000L + 0x1p-2063L);
    const real fourth_power = tiny * tiny * tiny * tiny;
    ASSERT(sqrtl(fourth_power * fourth_power) == 0x1p-596L);
    ASSERT(nextafterf((float)(one - 1), 1) == FLT_TRUE_MIN);
}

static void exact_sums_keep_what_long_double_loses(void) {
    const fpk_vec3 a = {-1e30F, -1e30F, 0};
    const fpk_vec3 b = {1e30F, 1e30F, 0};
    const fpk_vec3 up = {0, 0, 1};
    ASSERT(exact_facing(up, a, b, vec(0, FLT_TRUE_MIN, 0)) == 2.0L * 1e30F * FLT_TRUE_MIN);
    ASSERT(exact_facing(up, a, b, vec(FLT_TRUE_MIN, 0, 0)) == -2.0L * 1e30F * FLT_TRUE_MIN);
    ASSERT(exact_facing(up, a, b, vec(0.1F, 0.1F, 0)) == 0);
    ASSERT(exact_plane_offset(vec(7, 7, -3), vec(0, 0, 0), vec(2, 0, 0), vec(0, 2, 0)) == 12);
    ASSERT(exact_facing(vec(0, 0, FLT_MAX), vec(-FLT_MAX, 0, 0), vec(FLT_MAX, 0, 0),
                        vec(0, FLT_MAX, 0)) > 0);
}

enum { CORRUPTIONS = 9 };

static fpk_hit corrupted(fpk_hit hit, size_t way) {
    switch (way) {
    case 0:
        return (fpk_hit){0};
    case 1:
        hit.t = nextafterf(nextafterf(nextafterf(hit.t, INFINITY), INFINITY), INFINITY);
        break;
    case 2:
        hit.primitive++;
        break;
    case 3:
        hit.object++;
        break;
    case 4:
        hit.front_face = !hit.front_face;
        break;
    case 5:
        hit.normal.x += 1e-3F;
        break;
    case 6:
        hit.u += 1e-4F;
        break;
    case 7:
        hit.position.y += 1e-4F;
        break;
    default:
        hit.user_data++;
    }
    return hit;
}

static void any_corrupted_field_is_refused(void) {
    geometry cube = built(geometry_cube(2));
    const tracked_object shapes[] = {mesh_object(&cube), centered_box(), unit_sphere_at(0, 0, 0),
                                     capsule_object(vec(0, 0, -1), vec(0, 0, 1), 0.5F)};
    rng random = {1};
    for (uint32_t i = 0; i < 4 * TRANSFORM_FLATTENED; i++) {
        const matrix transform = random_transform(&random, (transform_kind)(i / 4), 0);
        tracked_scene world = scene_with(object_under(shapes[i % 4], transform));
        const fpk_ray ray = ray_towards(vec(3, 4, 5), vec(0.01F, 0.02F, 0.03F));
        const fpk_hit hit = pick(&world, ray, NULL);
        ASSERT(hit.found);
        for (size_t way = 0; way < CORRUPTIONS; way++) {
            const fpk_hit wrong = corrupted(hit, way);
            ASSERT_MSG(oracle_check_pick(&world, &ray, NULL, &wrong) != NULL, "%u, %zu", i, way);
        }
        tracked_scene_free(&world);
    }
    geometry_free(&cube);
}

static void true_hits_in_the_wrong_rank_are_refused(void) {
    const tracked_object spheres[] = {unit_sphere_at(0, 0, -3), unit_sphere_at(0, 0, -6)};
    tracked_scene world = scene_of(spheres, 2);
    const fpk_ray ray = ray_down(0.1F, 0.2F, 0);
    fpk_hit hits[3];
    size_t count = 0;
    ASSERT_OK(fpk_scene_pick_all(world.scene, &ray, NULL, hits, 2, &count));
    hits[2] = hits[0];
    ASSERT_PASSES(oracle_check_pick(&world, &ray, NULL, &hits[0]));
    ASSERT_PASSES(oracle_check_occluded(&world, &ray, NULL, true));
    ASSERT(oracle_check_pick(&world, &ray, NULL, &hits[1]) != NULL);
    ASSERT(oracle_check_pick_all(&world, &ray, NULL, hits, 1) != NULL);
    ASSERT(oracle_check_pick_all(&world, &ray, NULL, hits, 3) != NULL);
    ASSERT(oracle_check_pick_all(&world, &ray, NULL, hits + 1, 2) != NULL);
    ASSERT(oracle_check_occluded(&world, &ray, NULL, false) != NULL);

    const fpk_plane plane = {{0, 0, -1}, -4.5F};
    const fpk_query clipping = {.clip_planes = &plane, .clip_plane_count = 1};
    ASSERT(oracle_check_pick(&world, &ray, &clipping, &hits[0]) != NULL);
    ASSERT(oracle_check_occluded(&world, &ray, &(fpk_query){.ignore_layers = 1}, true) != NULL);
    world.objects[1].desc.priority = 1;
    ASSERT(oracle_check_pick(&world, &ray, NULL, &hits[0]) != NULL);
    tracked_scene_free(&world);
}

static void an_edge_is_checked_to_the_last_bit(void) {
    geometry triangle = geometry_triangle();
    triangle.bounding_radius = 1;
    const tracked_object object = mesh_object(&triangle);
    const fpk_ray on_edge = ray_down(0, 0.5F, 1);
    const fpk_ray outside = ray_down(-FLT_TRUE_MIN, 0.5F, 1);
    ASSERT_PASSES(oracle_check_distance(&object, &on_edge, 1));
    ASSERT_PASSES(oracle_check_distance(&object, &outside, INFINITY));
    ASSERT(oracle_check_distance(&object, &on_edge, INFINITY) != NULL);
    ASSERT(oracle_check_distance(&object, &outside, 1) != NULL);
    geometry_free(&triangle);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(long_double_is_wider_than_double),
        TEST_CASE(exact_sums_keep_what_long_double_loses),
        TEST_CASE(any_corrupted_field_is_refused),
        TEST_CASE(true_hits_in_the_wrong_rank_are_refused),
        TEST_CASE(an_edge_is_checked_to_the_last_bit),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
