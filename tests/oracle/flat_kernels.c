#include "support/expect.h"
#include "support/runner.h"
#include "support/workload.h"

/* Returns how many rays hit. */
static size_t audit_random_set(rng *random, flat_kind kind, size_t count, float extent,
                               size_t ray_count) {
    flat_set set = flat_random(random, kind, count, extent);
    fpk_ray *rays = rng_rays(random, ray_count, extent);
    ASSERT_PASSES(audit_flat(&set, (ray_set){.rays = rays, .count = ray_count}));
    size_t found = 0;
    for (size_t i = 0; i < ray_count; i++) {
        fpk_nearest nearest;
        ASSERT_OK(flat_nearest(&set, &rays[i], &nearest));
        found += nearest.found;
    }
    free(rays);
    flat_free(&set);
    return found;
}

static void any_count(void) {
    rng random = {1};
    for (flat_kind kind = 0; kind < FLAT_KIND_COUNT; kind++) {
        for (size_t count = 0; count <= 50; count++) {
            audit_random_set(&random, kind, count, 5, reduced(24));
        }
        ASSERT(audit_random_set(&random, kind, 1031, 5, reduced(24)) > 0);
    }
}

static void any_scale(void) {
    rng random = {2};
    for (int power = -35; power <= 35; power += 5) {
        for (flat_kind kind = 0; kind < FLAT_KIND_COUNT; kind++) {
            const size_t found = audit_random_set(&random, kind, 37, powf(10, (float)power), 24);
            ASSERT_MSG(found > 0, "kind %d at 1e%d", (int)kind, power);
        }
    }
}

static void small_shapes_far_from_the_origin_of_the_ray(void) {
    rng random = {3};
    for (uint32_t i = 0; i < 600; i++) {
        flat_set set = flat_random(&random, (flat_kind)(i % 3), 19, 1);
        const fpk_vec3 eye = vec_scale(rng_direction(&random), powf(10, (float)(i / 3 % 8)));
        const fpk_ray ray = ray_towards(eye, rng_point(&random, 1));
        ASSERT_PASSES(audit_flat(&set, (ray_set){.rays = &ray, .count = 1}));
        flat_free(&set);
    }
}

static void edges_corners_and_degenerate_shapes_on_a_lattice(void) {
    rng random = {4};
    for (flat_kind kind = 0; kind < FLAT_KIND_COUNT; kind++) {
        flat_set set = flat_blank(kind, 61);
        for (size_t i = 0; i < set.count; i++) {
            const fpk_vec3 row[3] = {rng_lattice_point(&random, 2), rng_lattice_point(&random, 2),
                                     rng_lattice_point(&random, 2)};
            flat_put(&set, i, row);
        }
        for (size_t i = 0; i < reduced(400); i++) {
            fpk_ray ray = ray_towards(rng_lattice_point(&random, 3), vec(0, 0, 0));
            do {
                ray.direction = rng_lattice_point(&random, 2);
            } while (vec3l_length(to_vec3l(ray.direction)) == 0);
            ASSERT_PASSES(audit_flat(&set, (ray_set){.rays = &ray, .count = 1}));
        }
        flat_free(&set);
    }
}

static void a_non_finite_number_spoils_its_own_shape_alone(void) {
    const float non_finite[] = {NAN, INFINITY, -INFINITY};
    rng random = {5};
    for (flat_kind kind = 0; kind < FLAT_KIND_COUNT; kind++) {
        flat_set set = flat_random(&random, kind, 2 * 3 * FLAT_COLUMNS, 1);
        for (size_t i = 0; i < 3 * FLAT_COLUMNS; i++) {
            set.columns[i / 3][2 * i] = non_finite[i % 3];
        }
        fpk_ray *rays = rng_rays(&random, 200, 1);
        ASSERT_PASSES(audit_flat(&set, (ray_set){.rays = rays, .count = 200}));
        free(rays);
        flat_free(&set);
    }
}

/* Shapes that ray_down(0, 0, 5) meets at t = 4. */
static const fpk_vec3 at_four[FLAT_KIND_COUNT][3] = {
    {{-1, -1, -1}, {1, 1, 1}}, {{0, 0, 0}, {1, 0, 0}}, {{-1, -1, 1}, {1, -1, 1}, {0, 1, 1}}};

static void a_tie_goes_to_the_smallest_index_in_any_lane(void) {
    const fpk_ray ray = ray_down(0, 0, 5);
    const fpk_vec3 aside[3] = {{9, 9, 9}, {9, 9, 9}, {9, 9, 9}};
    for (flat_kind kind = 0; kind < FLAT_KIND_COUNT; kind++) {
        flat_set set = flat_blank(kind, 41);
        for (size_t i = 0; i < set.count; i++) {
            flat_put(&set, i, aside);
        }
        for (size_t first = set.count; first-- > 0;) {
            flat_put(&set, first, at_four[kind]);
            fpk_nearest nearest;
            ASSERT_OK(flat_nearest(&set, &ray, &nearest));
            ASSERT(nearest.found && nearest.index == first && nearest.t == 4);
            ASSERT_PASSES(audit_flat(&set, (ray_set){.rays = &ray, .count = 1}));
        }
        flat_free(&set);
    }
}

static void both_ends_of_the_range_count(void) {
    for (flat_kind kind = 0; kind < FLAT_KIND_COUNT; kind++) {
        flat_set set = flat_blank(kind, 1);
        flat_put(&set, 0, at_four[kind]);
        const float beyond = kind == FLAT_TRIANGLES ? INFINITY : 6;
        const float ranges[][3] = {{4, 4, 4},
                                   {0, nextafterf(4, 0), INFINITY},
                                   {nextafterf(4, 5), 9, beyond},
                                   {5, 3, INFINITY}};
        for (size_t i = 0; i < COUNT_OF(ranges); i++) {
            const fpk_ray ray = {{0, 0, 5}, ranges[i][0], {0, 0, -1}, ranges[i][1]};
            float t = 0;
            ASSERT_OK(flat_distances(&set, &ray, &t));
            ASSERT(t == ranges[i][2]);
            ASSERT_PASSES(audit_flat(&set, (ray_set){.rays = &ray, .count = 1}));
        }
        flat_free(&set);
    }
}

static void bad_arguments(void) {
    const fpk_ray ray = ray_down(0, 0, 5);
    static const size_t last_column[FLAT_KIND_COUNT] = {5, 3, 8};
    float t = 0;
    fpk_nearest nearest;
    for (flat_kind kind = 0; kind < FLAT_KIND_COUNT; kind++) {
        flat_set set = flat_blank(kind, 1);
        ASSERT_INVALID(flat_distances(&set, NULL, &t));
        ASSERT_INVALID(flat_distances(&set, &ray, NULL));
        ASSERT_INVALID(flat_nearest(&set, NULL, &nearest));
        ASSERT_INVALID(flat_nearest(&set, &ray, NULL));
        for (size_t i = 0; i <= last_column[kind]; i++) {
            flat_set holed = set;
            holed.columns[i] = NULL;
            ASSERT_INVALID(flat_distances(&holed, &ray, &t));
            ASSERT_INVALID(flat_nearest(&holed, &ray, &nearest));
        }
        set.count = (size_t)FPK_MAX_BATCH + 1;
        ASSERT_STATUS(flat_distances(&set, &ray, &t), FPK_ERROR_TOO_LARGE);
        ASSERT_STATUS(flat_nearest(&set, &ray, &nearest), FPK_ERROR_TOO_LARGE);
        flat_free(&set);

        const flat_set empty = {.kind = kind};
        ASSERT_OK(flat_distances(&empty, &ray, NULL));
        ASSERT_OK(flat_nearest(&empty, &ray, &nearest));
        ASSERT(!nearest.found);
    }
    ASSERT_INVALID(fpk_ray_boxes(&ray, NULL, &t));
    ASSERT_INVALID(fpk_ray_spheres(&ray, NULL, &t));
    ASSERT_INVALID(fpk_ray_triangles(&ray, NULL, &t));
    ASSERT_INVALID(fpk_ray_boxes_nearest(&ray, NULL, &nearest));
    ASSERT_INVALID(fpk_ray_spheres_nearest(&ray, NULL, &nearest));
    ASSERT_INVALID(fpk_ray_triangles_nearest(&ray, NULL, &nearest));
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(any_count),
        TEST_CASE(any_scale),
        TEST_CASE(small_shapes_far_from_the_origin_of_the_ray),
        TEST_CASE(edges_corners_and_degenerate_shapes_on_a_lattice),
        TEST_CASE(a_non_finite_number_spoils_its_own_shape_alone),
        TEST_CASE(a_tie_goes_to_the_smallest_index_in_any_lane),
        TEST_CASE(both_ends_of_the_range_count),
        TEST_CASE(bad_arguments),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
