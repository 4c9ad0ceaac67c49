/* Scenes that grow: which arrays move, and the repairs that are spread over commits. */
#include "bvh/dynamic_renewal.h"
#include "bvh/dynamic_top.h"
#include "scene/scene.h"
#include "scene/validate.h"

#include "support/expect.h"

#include <criterion/criterion.h>

typedef enum order { RANDOM, SWEEPING, GRID, CLUSTERED, ORDER_COUNT } order;

static fpk_vec3 place_of(order kind, rng *random, uint32_t index) {
    if (kind == GRID) {
        const uint32_t row = index / 30;
        const uint32_t layer = row / 30;
        return vec_scale(vec((float)(index % 30), (float)(row % 30), (float)layer), 3);
    }
    if (kind == CLUSTERED) {
        return vec_add(rng_point(&(rng){index / 1000}, 200), rng_point(random, 9));
    }
    const fpk_vec3 place = rng_point(random, 50);
    return kind == RANDOM ? place : vec((float)index / 300, place.y, place.z);
}

static void add_in_order(tracked_scene *world, order kind, rng *random, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const fpk_vec3 place = place_of(kind, random, (uint32_t)world->count);
        ASSERT_OK(tracked_scene_add(world, unit_sphere_at(place.x, place.y, place.z)));
    }
    ASSERT_OK(fpk_scene_commit(world->scene));
}

static void assert_arrays_stayed(const fpk_scene *scene, const fpk_scene *before) {
    const fpki_dynamic_bvh *bvh = &scene->bvhs[FPKI_MAIN_BVH];
    const fpki_dynamic_bvh *old = &before->bvhs[FPKI_MAIN_BVH];
    ASSERT(scene->objects == before->objects && scene->slot_capacity == before->slot_capacity);
    ASSERT(bvh->nodes == old->nodes && bvh->node_capacity == old->node_capacity);
    ASSERT(bvh->clusters == old->clusters && bvh->cluster_capacity == old->cluster_capacity);
    ASSERT(bvh->cells == old->cells && bvh->cell_capacity == old->cell_capacity);
}

Test(growth, no_array_moves_after_a_reserve_in_growth_or_motion) {
    const size_t counts[] = {100, 1000, 30000};
    for (size_t i = 0; i < ORDER_COUNT * COUNT_OF(counts); i++) {
        const size_t count = counts[i / ORDER_COUNT];
        random_scene *fixture = random_scene_create(i, 0, NULL);
        tracked_scene *world = &fixture->world;
        rng random = {i};
        ASSERT_OK(fpk_scene_reserve(world->scene, count));
        const fpk_scene reserved = *world->scene;
        while (world->count < count) {
            add_in_order(world, (order)(i % ORDER_COUNT), &random, count < 10000 ? 10 : 100);
        }
        for (uint64_t frame = 0; frame < 10; frame++) {
            ASSERT_OK(random_scene_move_all(fixture, frame, 1, true));
            ASSERT_OK(fpk_scene_commit(world->scene));
        }
        assert_arrays_stayed(world->scene, &reserved);
        ASSERT_PASSES(fpki_scene_validate(world->scene));
        random_scene_free(fixture);
    }
}

Test(growth, a_commit_of_additions_in_bulk_keeps_what_was_reserved) {
    tracked_scene world = tracked_scene_create(NULL);
    ASSERT_OK(fpk_scene_reserve(world.scene, 20000));
    const fpk_scene reserved = *world.scene;
    add_in_order(&world, RANDOM, &(rng){1}, 5000);
    assert_arrays_stayed(world.scene, &reserved);
    tracked_scene_free(&world);
}

Test(growth, a_reserve_keeps_the_shape_classes_whether_it_copies_or_builds) {
    for (size_t i = 0; i < 4; i++) {
        const bool starts_mixed = i % 2 == 1;
        const size_t kept = i < 2 ? 6000 : 900;
        tracked_scene world = tracked_scene_create(NULL);
        if (starts_mixed) {
            ASSERT_OK(tracked_scene_add(&world, centered_box()));
        }
        add_in_order(&world, RANDOM, &(rng){i}, 6000);
        while (world.count > kept) {
            ASSERT_OK(tracked_scene_remove(&world, world.count - 1));
        }
        ASSERT_OK(fpk_scene_commit(world.scene));
        ASSERT_OK(fpk_scene_reserve(world.scene, kept + 10));
        ASSERT_PASSES(fpki_scene_validate(world.scene));
        ASSERT_OK(tracked_scene_add(&world, centered_box()));
        ASSERT_OK(fpk_scene_commit(world.scene));
        ASSERT_PASSES(fpki_scene_validate(world.scene));
        tracked_scene_free(&world);
    }
}

Test(growth, slots_grow_by_half_when_objects_come_a_few_at_a_time) {
    counting_heap memory = {0};
    tracked_scene world =
        tracked_scene_create(&(fpk_scene_desc){.allocator = counting_allocator(&memory)});
    rng random = {2};
    add_in_order(&world, RANDOM, &random, 1000);
    size_t allocations = 0;
    while (world.count < 25000) {
        const uint32_t capacity = world.scene->slot_capacity;
        const size_t calls = memory.calls;
        const fpk_vec3 place = rng_point(&random, 50);
        ASSERT_OK(tracked_scene_add(&world, unit_sphere_at(place.x, place.y, place.z)));
        if (memory.calls > calls) {
            allocations += memory.calls - calls;
            cr_assert_float_eq((double)world.scene->slot_capacity / capacity, 1.5, 0.02);
        }
        if (world.count % 50 == 0) {
            ASSERT_OK(fpk_scene_commit(world.scene));
        }
    }
    cr_assert_eq(allocations, 8); /* 1.5 to the 8th power is the first past 25 */
    tracked_scene_free(&world);
}

/* Removes the objects in a slab, which empties some clusters, and adds a pile, which makes more. */
static void replace_some_clusters(tracked_scene *world, rng *random, float slab) {
    for (size_t i = world->count; i-- > 0;) {
        if (fabsf(matrix_position(&world->objects[i].transform).x - slab) < 15) {
            ASSERT_OK(tracked_scene_remove(world, i));
        }
    }
    add_in_order(world, CLUSTERED, random, 1500);
}

Test(growth, a_large_scene_plans_its_cells_and_its_top_over_many_commits) {
    tracked_scene world = tracked_scene_create(NULL);
    rng random = {3};
    add_in_order(&world, SWEEPING, &random, 100000);
    fpki_dynamic_bvh *bvh = &world.scene->bvhs[FPKI_MAIN_BVH];
    bvh->cell_misfit = bvh->cell_count;
    bvh->clusters[FPKI_TOP_CLUSTER].degradation = INFINITY;
    size_t renewal_commits = 0;
    size_t top_commits = 0;
    do {
        add_in_order(&world, SWEEPING, &random, 1);
        renewal_commits += bvh->renewal.samples != NULL;
        top_commits += bvh->top_plan.prims != NULL;
    } while (bvh->renewal.samples != NULL || bvh->top_plan.prims != NULL);
    cr_assert_geq(renewal_commits, 5);
    cr_assert_geq(top_commits, 1);
    cr_assert_gt(bvh->retired_count, 150);
    cr_assert_lt(bvh->clusters[FPKI_TOP_CLUSTER].degradation, 10);
    ASSERT_PASSES(fpki_scene_validate(world.scene));
    tracked_scene_free(&world);
}

Test(growth, clusters_may_come_and_go_while_plans_are_under_way) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        counting_heap memory = {0};
        tracked_scene world =
            tracked_scene_create(&(fpk_scene_desc){.allocator = counting_allocator(&memory)});
        rng random = {seed};
        add_in_order(&world, SWEEPING, &random, seed == 0 ? 4000 : 20000);
        fpki_dynamic_bvh *bvh = &world.scene->bvhs[FPKI_MAIN_BVH];
        ASSERT(fpki_rebuild_top(bvh, 1) && fpki_renew_cells(bvh, 1000));
        fpk_stats stats;
        ASSERT_OK(fpk_scene_get_stats(world.scene, &stats));
        cr_assert_eq(stats.bytes, memory.live_bytes);

        /* The plan is set aside, since a commit of so many edits would start a new one. */
        const fpki_plan plan = bvh->top_plan;
        const size_t plan_bytes = bvh->top_plan_bytes;
        ASSERT(plan.prims != NULL && bvh->renewal.samples != NULL);
        bvh->top_plan = (fpki_plan){0};
        bvh->clusters[FPKI_TOP_CLUSTER].degradation = -INFINITY;
        add_in_order(&world, CLUSTERED, &random, 1500);
        replace_some_clusters(&world, &random, 20 * (float)seed);
        bvh->top_plan = plan;
        bvh->top_plan_bytes = plan_bytes;
        while (bvh->top_plan.prims != NULL) {
            ASSERT(fpki_rebuild_top(bvh, 100));
        }
        add_in_order(&world, RANDOM, &random, 1);
        ASSERT_PASSES(fpki_scene_validate(world.scene));
        tracked_scene_free(&world);
        cr_assert_eq(memory.live_blocks, 0);
    }
}

Test(growth, a_slot_late_in_its_generations_is_not_given_back) {
    tracked_scene world = scene_with(centered_box());
    world.scene->objects[0].generation = UINT32_MAX - 2;
    const fpk_object last = world.objects[0].handle = fpki_handle_of(world.scene, 0);
    ASSERT_OK(tracked_scene_remove(&world, 0));
    ASSERT_OK(fpk_scene_reserve(world.scene, 0));
    ASSERT_OK(tracked_scene_add(&world, centered_box()));
    cr_assert_eq(world.objects[0].handle, (uint64_t)2 << 32 | 1);
    ASSERT_STATUS(fpk_scene_remove(world.scene, last), FPK_ERROR_STALE_OBJECT);
    tracked_scene_free(&world);
}
