/* fpk_scene_reserve: what it gives back, and what it must leave as it was. */
#include "support/expect.h"

#include <criterion/criterion.h>

static fpk_stats stats_of(const fpk_scene *scene) {
    fpk_stats stats;
    ASSERT_OK(fpk_scene_get_stats(scene, &stats));
    return stats;
}

static void add_spheres(tracked_scene *world, rng *random, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const fpk_vec3 place = rng_point(random, 20);
        ASSERT_OK(tracked_scene_add(world, unit_sphere_at(place.x, place.y, place.z)));
    }
    ASSERT_OK(fpk_scene_commit(world->scene));
}

static void assert_answers(const random_scene *fixture, uint64_t seed) {
    fpk_ray *rays = random_scene_rays(fixture, &(rng){seed}, 12);
    ASSERT_PASSES(audit_scene(&fixture->world, (ray_set){.rays = rays, .count = 12}));
    free(rays);
}

Test(reserve, bad_arguments_change_nothing) {
    tracked_scene world = scene_with(centered_box());
    const uint64_t bytes = stats_of(world.scene).bytes;
    ASSERT_INVALID(fpk_scene_reserve(NULL, 1));
    ASSERT_STATUS(fpk_scene_reserve(world.scene, (size_t)FPK_MAX_OBJECTS + 1), FPK_ERROR_TOO_LARGE);
    ASSERT_STATUS(fpk_scene_reserve(world.scene, SIZE_MAX), FPK_ERROR_TOO_LARGE);
    cr_assert_eq(stats_of(world.scene).bytes, bytes);
    ASSERT_HIT_AT(pick(&world, ray_down(0, 0, 5), NULL), 4);
    tracked_scene_free(&world);
}

Test(reserve, it_mixes_with_edits_committed_or_not) {
    random_scene *fixture = random_scene_create(1, 700, NULL);
    rng random = {1};
    for (uint64_t round = 0; round < 24; round++) {
        for (uint64_t i = 0; i < 60; i++) {
            ASSERT_OK(random_scene_edit(fixture, round * 60 + i));
            if (rng_one_in(&random, 20)) {
                ASSERT_OK(fpk_scene_reserve(fixture->world.scene, rng_below(&random, 1500)));
            }
        }
        if (round % 3 == 0) {
            ASSERT_OK(random_scene_move_all(fixture, round, 1, false));
        }
        while (round == 12 && fixture->world.count > 60) {
            ASSERT_OK(tracked_scene_remove(&fixture->world, fixture->world.count - 1));
        }
        ASSERT_OK(fpk_scene_reserve(fixture->world.scene, round % 2 * 2000));
        fpk_hit hit;
        const fpk_ray ray = ray_down(0, 0, 5);
        ASSERT_STATUS(fpk_scene_pick(fixture->world.scene, &ray, NULL, &hit),
                      FPK_ERROR_NOT_COMMITTED);
        ASSERT_OK(fpk_scene_commit(fixture->world.scene));
        ASSERT_OK(fpk_scene_reserve(fixture->world.scene, rng_below(&random, 1500)));
        assert_answers(fixture, round);
    }
    random_scene_free(fixture);
}

Test(reserve, zero_gives_back_what_live_handles_allow) {
    for (size_t i = 0; i < 4; i++) {
        const size_t kept = i % 2 * 10;
        counting_heap memory = {0};
        tracked_scene world =
            tracked_scene_create(&(fpk_scene_desc){.allocator = counting_allocator(&memory)});
        add_spheres(&world, &(rng){i}, 20000);
        const size_t full = memory.live_bytes;
        while (world.count > kept) {
            ASSERT_OK(tracked_scene_remove(&world, world.count - 1));
        }
        if (i < 2) {
            ASSERT_OK(fpk_scene_commit(world.scene));
        }
        ASSERT_OK(fpk_scene_reserve(world.scene, 0));
        cr_assert_lt(memory.live_bytes, full / 100);
        cr_assert_eq(stats_of(world.scene).bytes, memory.live_bytes);
        ASSERT_OK(fpk_scene_commit(world.scene));
        for (size_t k = 0; k < kept; k++) {
            const fpk_vec3 place = matrix_position(&world.objects[k].transform);
            cr_assert(pick(&world, ray_down(place.x, place.y, 30), NULL).found);
        }
        tracked_scene_free(&world);
        cr_assert_eq(memory.live_blocks, 0);
    }
}

Test(reserve, a_late_handle_keeps_the_slots_but_not_the_nodes) {
    tracked_scene world = tracked_scene_create(NULL);
    add_spheres(&world, &(rng){2}, 20000);
    for (size_t i = world.count - 1; i-- > 0;) {
        ASSERT_OK(tracked_scene_remove(&world, i));
    }
    ASSERT_OK(fpk_scene_reserve(world.scene, 0));
    cr_assert_lt(stats_of(world.scene).bytes, 20000 * 105);

    /* New objects take the lowest slots, so they do not stand in the way of the next reserve. */
    add_spheres(&world, &(rng){3}, 10);
    ASSERT_OK(tracked_scene_remove(&world, 0));
    ASSERT_OK(fpk_scene_reserve(world.scene, 0));
    cr_assert_lt(stats_of(world.scene).bytes, 20000);
    tracked_scene_free(&world);
}

Test(reserve, asking_again_allocates_nothing_and_zero_never_adds_memory) {
    counting_heap memory = {0};
    tracked_scene world =
        tracked_scene_create(&(fpk_scene_desc){.allocator = counting_allocator(&memory)});
    add_spheres(&world, &(rng){4}, 5000);
    const size_t built_bytes = memory.live_bytes;
    const size_t counts[] = {0, 5000, 9000, 6000, 0};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        ASSERT_OK(fpk_scene_reserve(world.scene, counts[i]));
        cr_assert(counts[i] > 0 || memory.live_bytes <= built_bytes);
        const size_t calls = memory.calls;
        ASSERT_OK(fpk_scene_reserve(world.scene, counts[i]));
        cr_assert_eq(memory.calls, calls);
    }
    tracked_scene_free(&world);
}

Test(reserve, stale_handles_stay_stale_when_the_scene_regrows) {
    enum { ROUNDS = 6, COUNT = 300 };
    fpk_object removed[ROUNDS * COUNT];
    size_t removed_count = 0;
    tracked_scene world = tracked_scene_create(NULL);
    fpk_object_desc desc;
    for (size_t round = 0; round < 2 * (size_t)ROUNDS; round++) {
        if (round % 2 == 0) {
            add_spheres(&world, &(rng){round}, round % 4 == 0 ? COUNT : COUNT / 3);
        }
        while (round % 2 == 1 && world.count > round / 2 % 3 * 20) {
            removed[removed_count++] = world.objects[world.count - 1].handle;
            ASSERT_OK(tracked_scene_remove(&world, world.count - 1));
        }
        ASSERT_OK(fpk_scene_reserve(world.scene, 0));
        for (size_t i = 0; i < removed_count; i++) {
            ASSERT_STATUS(fpk_scene_get_object(world.scene, removed[i], &desc),
                          FPK_ERROR_STALE_OBJECT);
            ASSERT_STATUS(fpk_scene_set_positions(world.scene, &removed[i], 1, (float[3]){0}, 0),
                          FPK_ERROR_STALE_OBJECT);
        }
        ASSERT_INVALID(fpk_scene_get_object(world.scene, 0, &desc));
        ASSERT_INVALID(fpk_scene_get_object(world.scene, (uint64_t)5000 << 32 | 1, &desc));
    }
    tracked_scene_free(&world);
}

Test(reserve, a_failed_allocation_changes_nothing) {
    counting_heap memory = {0};
    random_scene *fixture =
        random_scene_create(5, 6000, &(fpk_scene_desc){.allocator = counting_allocator(&memory)});
    const size_t counts[] = {8000, 0, 1500, 0};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        while (i >= 2 && fixture->world.count > (i == 2 ? 1000 : 100)) {
            ASSERT_OK(tracked_scene_remove(&fixture->world, fixture->world.count - 1));
        }
        ASSERT_OK(fpk_scene_commit(fixture->world.scene));
        const fpk_stats before = stats_of(fixture->world.scene);
        const size_t live_bytes = memory.live_bytes;
        size_t tries = 0;
        fpk_status status = FPK_ERROR_OUT_OF_MEMORY;
        while (status == FPK_ERROR_OUT_OF_MEMORY) {
            const fpk_stats after = stats_of(fixture->world.scene);
            cr_assert(memcmp(&before, &after, sizeof after) == 0);
            cr_assert_eq(memory.live_bytes, live_bytes);
            if (tries % 4 == 3) {
                assert_answers(fixture, tries);
            }
            memory.fail_at = memory.calls + ++tries;
            status = fpk_scene_reserve(fixture->world.scene, counts[i]);
            memory.fail_at = 0;
        }
        ASSERT_OK(status);
        cr_assert_gt(tries, 4);
        assert_answers(fixture, i);
    }
    random_scene_free(fixture);
    cr_assert_eq(memory.live_blocks, 0);
}
