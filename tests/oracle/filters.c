/* The fields of fpk_query, the attributes of objects, and pick_all. */
#include "support/expect.h"
#include "support/runner.h"
#include "support/workload.h"

/* Unit spheres down the z axis: ray_down(0, 0, 0) meets number i, on layer i % 32, at 2 + 3 i. */
static tracked_scene row_of_spheres(size_t count) {
    tracked_scene world = tracked_scene_create(NULL);
    for (size_t i = 0; i < count; i++) {
        tracked_object sphere = unit_sphere_at(0, 0, -3 * (float)(i + 1));
        sphere.desc.layer = (uint8_t)(i % 32);
        sphere.desc.user_data = UINT64_MAX - i;
        ASSERT_OK(tracked_scene_add(&world, sphere));
    }
    ASSERT_OK(fpk_scene_commit(world.scene));
    return world;
}

/* Hands the scene what a test has written into the tracked object. */
static void apply(tracked_scene *world, size_t index) {
    ASSERT_OK(tracked_scene_replace(world, index, world->objects[index]));
    ASSERT_OK(fpk_scene_commit(world->scene));
}

static fpk_hit pick_down(const tracked_scene *world, fpk_query query) {
    return pick(world, ray_down(0, 0, 0), &query);
}

static void random_filters_on_random_scenes(void) {
    const size_t sizes[] = {3, 12, 100, 1500};
    rng random = {1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        random_scene *fixture = random_scene_create(i, sizes[i], NULL);
        for (size_t round = 0; round < reduced(60); round++) {
            filter some;
            random_filter(&random, &fixture->world, fixture->extent, &some);
            fpk_ray *rays = random_scene_rays(fixture, &random, 20);
            ASSERT_PASSES(audit_scene(&fixture->world, (ray_set){rays, 20, &some.query, 0}));
            free(rays);
        }
        random_scene_free(fixture);
    }
}

static void each_of_the_32_layers(void) {
    tracked_scene world = row_of_spheres(32);
    for (uint32_t layer = 0; layer < 32; layer++) {
        const fpk_hit hit = pick_down(&world, (fpk_query){.ignore_layers = ~(1U << layer)});
        ASSERT_HIT_AT(hit, (float)(2 + 3 * layer));
        ASSERT(hit.user_data == UINT64_MAX - layer);
    }
    ASSERT_MISS(pick_down(&world, (fpk_query){.ignore_layers = UINT32_MAX}));
    tracked_scene_free(&world);
}

static void an_ignored_layer_prunes_whole_subtrees(void) {
    tracked_scene world = tracked_scene_create(NULL);
    for (size_t i = 0; i < 20000; i++) {
        tracked_object sphere = unit_sphere_at(0, 0, -3 * (float)(i + 1));
        sphere.desc.layer = i + 1 < 20000 ? 5 : 0;
        ASSERT_OK(tracked_scene_add(&world, sphere));
    }
    ASSERT_OK(fpk_scene_commit(world.scene));
    const fpk_query query = {.ignore_layers = 1U << 5U};
    const fpk_ray ray = ray_down(0, 0, 0);
    ASSERT_HIT_AT(pick_down(&world, query), 59999);
    ASSERT(mean_work(&world, (ray_set){&ray, 1, &query, 0}) < 30);

    world.objects[777].desc.layer = 1;
    apply(&world, 777);
    ASSERT_HIT_AT(pick_down(&world, query), 2 + 3 * 777);
    tracked_scene_free(&world);
}

static void ignored_objects_in_any_order_and_number(void) {
    tracked_scene world = row_of_spheres(300);
    fpk_object ignored[300];
    for (size_t count = 0; count < 300; count += 1 + count / 4) {
        for (size_t i = 0; i < count; i++) {
            ignored[i] = world.objects[count - 1 - i].handle;
        }
        const fpk_query query = {.ignore_objects = ignored, .ignore_object_count = count};
        ASSERT_HIT_AT(pick_down(&world, query), (float)(2 + 3 * count));
    }
    tracked_scene_free(&world);
}

static void a_stale_handle_does_not_hide_the_object_that_took_its_slot(void) {
    tracked_scene world = row_of_spheres(1);
    const fpk_object ignored[] = {world.objects[0].handle, 0, UINT64_MAX};
    ASSERT_OK(tracked_scene_remove(&world, 0));
    ASSERT_OK(fpk_scene_commit(world.scene));
    ASSERT_OK(tracked_scene_add(&world, unit_sphere_at(0, 0, -3)));
    ASSERT_OK(fpk_scene_commit(world.scene));
    ASSERT_HIT_AT(
        pick_down(&world, (fpk_query){.ignore_objects = ignored, .ignore_object_count = 3}), 2);
    tracked_scene_free(&world);
}

static fpk_query clipped_by(const fpk_plane *planes, size_t count) {
    return (fpk_query){.clip_planes = planes, .clip_plane_count = count};
}

static bool accept_back_faces(void *context, const fpk_hit *hit, size_t ray) {
    (void)context;
    return ray == 0 && !hit->front_face;
}

static void the_far_side_is_offered_when_the_near_side_is_cut_or_rejected(void) {
    geometry cube = built(geometry_cube(1));
    const tracked_object shapes[] = {mesh_object(&cube), centered_box(), unit_sphere_at(0, 0, 0),
                                     capsule_object(vec(-1, 0, 0), vec(1, 0, 0), 1)};
    const fpk_plane below_the_middle = {{0, 0, -1}, -3};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        tracked_scene world = scene_with(object_at(shapes[i], 0, 0, -3));
        fpk_query section = clipped_by(&below_the_middle, 1);
        const fpk_hit hit = pick_down(&world, section);
        ASSERT_HIT_AT(hit, 4);
        ASSERT(!hit.front_face);
        ASSERT_HIT_AT(pick_down(&world, (fpk_query){.accept = accept_back_faces}), 4);

        section.cull_back_faces = true;
        ASSERT_MISS(pick_down(&world, section));
        world.objects[0].desc.two_sided = true;
        apply(&world, 0);
        const fpk_hit two_sided = pick_down(&world, section);
        ASSERT(same_hit(&hit, &two_sided));
        tracked_scene_free(&world);
    }
    geometry_free(&cube);
}

static void a_section_plane_keeps_what_lies_on_it(void) {
    tracked_scene world = row_of_spheres(3);
    const fpk_plane slice[] = {{{0, 0, 1}, 5}, {{0, 0, -1}, -5}};
    ASSERT_HIT_AT(pick_down(&world, clipped_by(slice, 2)), 5);
    const fpk_plane along_the_ray[] = {{{1, 0, 0}, 0}, {{1, 0, 0}, -0.01F}};
    ASSERT_HIT_AT(pick_down(&world, clipped_by(along_the_ray, 1)), 2);
    ASSERT_MISS(pick_down(&world, clipped_by(along_the_ray, 2)));
    tracked_scene_free(&world);
}

static void the_last_of_the_most_planes_counts_whatever_its_scale(void) {
    tracked_scene world = row_of_spheres(3);
    fpk_plane planes[FPK_MAX_CLIP_PLANES];
    for (size_t i = 0; i < FPK_MAX_CLIP_PLANES; i++) {
        planes[i] = (fpk_plane){{1, 0, 0}, (float)(i + 1)};
    }
    for (int power = -120; power <= 120; power += 40) {
        const float scale = ldexpf(1, power);
        planes[FPK_MAX_CLIP_PLANES - 1] = (fpk_plane){{0, 0, -scale}, -4.5F * scale};
        ASSERT_HIT_AT(pick_down(&world, clipped_by(planes, FPK_MAX_CLIP_PLANES)), 5);
    }
    tracked_scene_free(&world);
}

typedef struct hit_observer {
    fpk_hit wanted;
    bool seen;
} hit_observer;

static bool watch_for_hit(void *context, const fpk_hit *hit, size_t ray) {
    hit_observer *state = context;
    state->seen = state->seen || (ray == 0 && same_hit(hit, &state->wanted));
    return true;
}

static void the_callback_sees_the_hit_that_is_returned(void) {
    rng random = {2};
    random_scene *fixture = random_scene_create(2, 200, NULL);
    fpk_ray *rays = random_scene_rays(fixture, &random, 400);
    size_t found = 0;
    for (size_t i = 0; i < 400; i++) {
        hit_observer state = {0};
        const fpk_query query = {.accept = watch_for_hit, .context = &state};
        fpk_hit hit;
        ASSERT_OK(fpk_scene_pick(fixture->world.scene, &rays[i], NULL, &state.wanted));
        ASSERT_OK(fpk_scene_pick(fixture->world.scene, &rays[i], &query, &hit));
        ASSERT_MSG(same_hit(&hit, &state.wanted) && state.seen == hit.found, "ray %zu", i);
        found += hit.found;
    }
    ASSERT(found > 100);
    free(rays);
    random_scene_free(fixture);
}

static void a_mesh_query_passes_over_layers_and_objects(void) {
    geometry quad = built(geometry_grid(1));
    const fpk_object none = 0;
    const fpk_query query = {
        .ignore_layers = UINT32_MAX, .ignore_objects = &none, .ignore_object_count = 1};
    ASSERT_HIT_AT(pick_mesh(&quad, ray_down(0, 0, 1), &query), 1);
    geometry_free(&quad);
}

static void an_overlay_wins_at_any_distance_is_not_cut_and_does_not_occlude(void) {
    tracked_scene world = row_of_spheres(600);
    world.objects[599].desc.priority = 1;
    apply(&world, 599);
    ASSERT_HIT_AT(pick_down(&world, (fpk_query){0}), 2 + 3 * 599);
    world.objects[300].desc.priority = 255;
    apply(&world, 300);
    const fpk_plane cuts_all = {{0, 0, 1}, 0};
    const fpk_query section = clipped_by(&cuts_all, 1);
    ASSERT_HIT_AT(pick_down(&world, section), 2 + 3 * 300);

    fpk_ray ray = ray_down(0, 0, 0);
    bool occluded = true;
    ASSERT_OK(fpk_scene_occluded(world.scene, &ray, &section, &occluded));
    ASSERT(!occluded);
    ray.t_max = 100;
    ASSERT_HIT_AT(pick(&world, ray, NULL), 2);
    ASSERT_HIT_AT(pick_down(&world, (fpk_query){.ignore_layers = 1U << (300U % 32)}), 2 + 3 * 599);
    tracked_scene_free(&world);
}

static void a_hidden_object_can_move_and_come_back(void) {
    tracked_scene world = row_of_spheres(2);
    world.objects[0].desc.hidden = true;
    apply(&world, 0);
    ASSERT_HIT_AT(pick_down(&world, (fpk_query){0}), 5);
    ASSERT_OK(tracked_scene_set_transform(&world, 0, matrix_translation(vec(40, 0, -2))));
    ASSERT_OK(fpk_scene_commit(world.scene));
    ASSERT_MISS(pick(&world, ray_down(40, 0, 0), NULL));
    world.objects[0].desc.hidden = false;
    apply(&world, 0);
    ASSERT_HIT_AT(pick(&world, ray_down(40, 0, 0), NULL), 1);
    tracked_scene_free(&world);
}

static void pick_all_keeps_the_best_that_fit_and_counts_them_all(void) {
    enum { COUNT = 700 };
    rng random = {3};
    tracked_scene world = tracked_scene_create(NULL);
    for (size_t i = 0; i < COUNT; i++) {
        tracked_object sphere = unit_sphere_at(0, 0, -2 - (float)rng_below(&random, 300));
        sphere.desc.priority = i % 50 ? 0 : (uint8_t)rng_below(&random, 3);
        ASSERT_OK(tracked_scene_add(&world, sphere));
    }
    ASSERT_OK(fpk_scene_commit(world.scene));
    const fpk_ray ray = ray_down(0, 0, 0);
    fpk_hit *all = test_array(COUNT, sizeof *all);
    size_t count = 0;
    ASSERT_OK(fpk_scene_pick_all(world.scene, &ray, NULL, all, COUNT, &count));
    ASSERT_PASSES(oracle_check_pick_all(&world, &ray, NULL, all, count));
    for (size_t capacity = 0; capacity < 2 * COUNT; capacity += 1 + capacity / 2) {
        fpk_hit *best = test_array(capacity, sizeof *best);
        ASSERT_OK(fpk_scene_pick_all(world.scene, &ray, NULL, best, capacity, &count));
        ASSERT(count == COUNT);
        ASSERT(memcmp(best, all, (capacity < COUNT ? capacity : COUNT) * sizeof *all) == 0);
        free(best);
    }
    free(all);
    tracked_scene_free(&world);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(random_filters_on_random_scenes),
        TEST_CASE(each_of_the_32_layers),
        TEST_CASE(an_ignored_layer_prunes_whole_subtrees),
        TEST_CASE(ignored_objects_in_any_order_and_number),
        TEST_CASE(a_stale_handle_does_not_hide_the_object_that_took_its_slot),
        TEST_CASE(the_far_side_is_offered_when_the_near_side_is_cut_or_rejected),
        TEST_CASE(a_section_plane_keeps_what_lies_on_it),
        TEST_CASE(the_last_of_the_most_planes_counts_whatever_its_scale),
        TEST_CASE(the_callback_sees_the_hit_that_is_returned),
        TEST_CASE(a_mesh_query_passes_over_layers_and_objects),
        TEST_CASE(an_overlay_wins_at_any_distance_is_not_cut_and_does_not_occlude),
        TEST_CASE(a_hidden_object_can_move_and_come_back),
        TEST_CASE(pick_all_keeps_the_best_that_fit_and_counts_them_all),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
