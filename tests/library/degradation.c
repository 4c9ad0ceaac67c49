/* However a scene came to be, a ray does about as much work in it as in one built at once. Work is
 * counted, not timed. */
#include "support/expect.h"

#include <criterion/criterion.h>

#define MAX_DEGRADATION 1.5

static float extent_for(size_t count) {
    return 2.8F * cbrtf((float)count);
}

static tracked_scene scattered_spheres(rng *random, size_t count) {
    tracked_scene world = tracked_scene_create(NULL);
    for (size_t i = 0; i < count; i++) {
        const fpk_vec3 place = rng_point(random, extent_for(count));
        ASSERT_OK(tracked_scene_add(&world, unit_sphere_at(place.x, place.y, place.z)));
    }
    ASSERT_OK(fpk_scene_commit(world.scene));
    return world;
}

static void assert_no_degradation(const tracked_scene *world, rng *random, float extent) {
    fpk_ray *rays = rng_rays(random, 600, extent);
    const ray_set all = {rays, 600, NULL, 60};
    tracked_scene fresh = tracked_scene_rebuilt(world);
    const double work = mean_work(world, all);
    const double least = mean_work(&fresh, all);
    cr_assert_leq(work, MAX_DEGRADATION * least + 2, "%.1f against %.1f, with %zu objects", work,
                  least, world->count);
    ASSERT_PASSES(audit_against_rebuilt(world, all));
    ASSERT_PASSES(audit_scene(world, (ray_set){rays, 8, NULL, 0}));
    tracked_scene_free(&fresh);
    free(rays);
}

static void place(tracked_scene *world, size_t index, fpk_vec3 position) {
    ASSERT_OK(tracked_scene_set_transform(world, index, matrix_translation(position)));
}

static const size_t sizes[] = {200, 3000, 20000};

Test(degradation, work_grows_far_slower_than_the_scene) {
    rng random = {1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        tracked_scene world = scattered_spheres(&random, sizes[i]);
        fpk_ray *rays = rng_rays(&random, 600, extent_for(sizes[i]));
        /* A ray crosses about the cube root of the leaves. */
        cr_assert_lt(mean_work(&world, (ray_set){.rays = rays, .count = 600}),
                     2 * cbrt((double)sizes[i]));
        free(rays);
        tracked_scene_free(&world);
    }
}

Test(degradation, everything_drifts) {
    rng random = {2};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const float extent = extent_for(sizes[i]);
        tracked_scene world = scattered_spheres(&random, sizes[i]);
        for (size_t frame = 1; frame <= 80; frame++) {
            for (size_t k = 0; k < world.count; k++) {
                rng own = {k};
                const fpk_vec3 velocity = rng_point(&own, extent / 160);
                place(&world, k, vec_add(matrix_position(&world.objects[k].transform), velocity));
            }
            ASSERT_OK(fpk_scene_commit(world.scene));
            if (frame % 20 == 0) {
                assert_no_degradation(&world, &random, extent);
            }
        }
        tracked_scene_free(&world);
    }
}

Test(degradation, repairs_go_on_after_the_edits_stop) {
    rng random = {9};
    tracked_scene world = scattered_spheres(&random, 20000);
    for (size_t k = 0; k < world.count; k++) {
        place(&world, k,
              vec_add(matrix_position(&world.objects[k].transform), rng_point(&random, 4)));
    }
    for (size_t frame = 0; frame < 400; frame++) {
        ASSERT_OK(fpk_scene_commit(world.scene));
    }
    fpk_ray *rays = rng_rays(&random, 600, extent_for(world.count));
    const ray_set all = {.rays = rays, .count = 600};
    tracked_scene fresh = tracked_scene_rebuilt(&world);
    cr_assert_lt(mean_work(&world, all), 1.1 * mean_work(&fresh, all));
    free(rays);
    tracked_scene_free(&fresh);
    tracked_scene_free(&world);
}

Test(degradation, a_few_teleport_each_frame) {
    rng random = {3};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const float extent = extent_for(sizes[i]);
        tracked_scene world = scattered_spheres(&random, sizes[i]);
        for (size_t frame = 1; frame <= 300; frame++) {
            for (size_t k = 0; k < 1 + sizes[i] / 300; k++) {
                place(&world, rng_below(&random, world.count), rng_point(&random, extent));
            }
            ASSERT_OK(fpk_scene_commit(world.scene));
            if (frame == 10 || frame % 100 == 0) {
                assert_no_degradation(&world, &random, extent);
            }
        }
        tracked_scene_free(&world);
    }
}

Test(degradation, everything_piles_on_one_point_and_scatters_again) {
    rng random = {4};
    for (size_t i = 0; i < 2 * 2; i++) {
        const size_t count = sizes[i / 2];
        const size_t each_frame = i % 2 ? count : count / 50;
        tracked_scene world = scattered_spheres(&random, count);
        for (size_t move = 1; move <= 2 * count; move++) {
            place(&world, move % count,
                  move <= count ? vec(1, 2, 3) : rng_point(&random, extent_for(count)));
            if (move % each_frame == 0) {
                ASSERT_OK(fpk_scene_commit(world.scene));
            }
            if (move == count) {
                ASSERT_HIT_AT(pick(&world, ray_down(1, 2, 9), NULL), 5);
            }
        }
        assert_no_degradation(&world, &random, extent_for(count));
        tracked_scene_free(&world);
    }
}

Test(degradation, objects_come_one_at_a_time_in_sorted_order) {
    rng random = {5};
    const int sides[][3] = {{6000, 1, 1}, {80, 80, 1}, {20, 20, 20}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const int *side = sides[i];
        tracked_scene world = tracked_scene_create(NULL);
        for (int k = 0; k < side[0] * side[1] * side[2]; k++) {
            const int cell[3] = {k % side[0], k / side[0] % side[1], k / (side[0] * side[1])};
            ASSERT_OK(
                tracked_scene_add(&world, unit_sphere_at((float)(4 * cell[0] - 2 * side[0] + 2),
                                                         (float)(4 * cell[1] - 2 * side[1] + 2),
                                                         (float)(4 * cell[2] - 2 * side[2] + 2))));
            ASSERT_OK(fpk_scene_commit(world.scene));
        }
        assert_no_degradation(&world, &random, 2 * (float)side[1]);
        tracked_scene_free(&world);
    }
}

Test(degradation, a_visit_far_away_leaves_no_trace) {
    rng random = {6};
    tracked_scene world = scattered_spheres(&random, 5000);
    for (size_t i = 0; i < 500; i++) {
        const fpk_vec3 home = matrix_position(&world.objects[i].transform);
        place(&world, i, vec_scale(rng_direction(&random), i % 2 ? 1e6F : 1e30F));
        ASSERT_OK(fpk_scene_commit(world.scene));
        place(&world, i, home);
        ASSERT_OK(fpk_scene_commit(world.scene));
    }
    assert_no_degradation(&world, &random, extent_for(5000));
    tracked_scene_free(&world);
}

Test(degradation, one_distant_object_does_not_hide_the_degradation_of_the_rest) {
    rng random = {7};
    tracked_scene world = scattered_spheres(&random, 8000);
    const float extent = extent_for(8000);
    ASSERT_OK(tracked_scene_add(&world, unit_sphere_at(1e9F, 1e9F, 1e9F)));
    ASSERT_OK(
        tracked_scene_add(&world, box_object(vec(-1e7F, -1e7F, -900), vec(1e7F, 1e7F, -899))));
    for (size_t frame = 0; frame < 200; frame++) {
        for (size_t k = 0; k < 40; k++) {
            place(&world, rng_below(&random, 8000), rng_point(&random, extent));
        }
        ASSERT_OK(fpk_scene_commit(world.scene));
    }
    assert_no_degradation(&world, &random, extent);
    tracked_scene_free(&world);
}

Test(degradation, most_objects_are_removed) {
    rng random = {8};
    tracked_scene world = scattered_spheres(&random, 20000);
    while (world.count > 200) {
        ASSERT_OK(tracked_scene_remove(&world, rng_below(&random, world.count)));
        if (world.count % 100 == 0) {
            ASSERT_OK(fpk_scene_commit(world.scene));
        }
    }
    assert_no_degradation(&world, &random, extent_for(20000));
    tracked_scene_free(&world);
}
