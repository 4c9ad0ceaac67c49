/* An edited scene answers as the oracle and a new scene do. */
#include "support/expect.h"
#include "support/runner.h"
#include "support/workload.h"

static void assert_reads_back(const tracked_scene *world) {
    for (size_t i = 0; i < world->count; i++) {
        const tracked_object *object = &world->objects[i];
        const fpk_object_desc given = object_desc(object);
        fpk_object_desc read;
        matrix transform;
        ASSERT_OK(fpk_scene_get_object(world->scene, object->handle, &read));
        ASSERT_OK(fpk_scene_get_transform(world->scene, object->handle, transform.m));
        const bool same_shape = read.shape == given.shape && read.mesh == given.mesh &&
                                memcmp(&read.box, &given.box, sizeof read.box) == 0 &&
                                memcmp(&read.sphere, &given.sphere, sizeof read.sphere) == 0 &&
                                memcmp(&read.capsule, &given.capsule, sizeof read.capsule) == 0;
        const bool same_attributes = read.user_data == given.user_data &&
                                     read.layer == given.layer && read.priority == given.priority &&
                                     read.two_sided == given.two_sided &&
                                     read.hidden == given.hidden;
        bool same_transform = read.transform == NULL;
        for (size_t k = 0; k < 16; k++) {
            same_transform = same_transform && transform.m[k] == object->transform.m[k];
        }
        ASSERT_PASSES(same_shape && same_attributes && same_transform ? NULL : "an object differs");
    }
}

static void commit_and_audit(random_scene *fixture, rng *random, size_t ray_count) {
    ASSERT_OK(fpk_scene_commit(fixture->world.scene));
    fpk_ray *rays = random_scene_rays(fixture, random, ray_count);
    filter some;
    random_filter(random, &fixture->world, fixture->extent, &some);
    const size_t stride = 1 + fixture->world.count / 2000;
    ASSERT_PASSES(audit_scene(&fixture->world, (ray_set){rays, ray_count, &some.query, stride}));
    free(rays);
}

/* Aims at every object, or at 2,000 of them, so that a single lost one shows. */
static void audit_thoroughly(random_scene *fixture, rng *random) {
    ASSERT_OK(fpk_scene_commit(fixture->world.scene));
    const size_t count = fixture->world.count < 2000 ? fixture->world.count : 2000;
    const size_t first = rng_below(random, fixture->world.count);
    fpk_ray *rays = test_array(count, sizeof *rays);
    for (size_t i = 0; i < count; i++) {
        const tracked_object *target_object =
            &fixture->world.objects[(first + i) % fixture->world.count];
        const fpk_vec3 step = vec_scale(rng_direction(random), 1.5F);
        rays[i] = fpk_ray_make(vec_sub(matrix_position(&target_object->transform), step), step);
    }
    ASSERT_PASSES(audit_against_rebuilt(&fixture->world, (ray_set){.rays = rays, .count = count}));
    assert_reads_back(&fixture->world);
    free(rays);
}

static void run_frames(uint64_t seed, size_t object_count, size_t full_frames) {
    const size_t frames = reduced(full_frames);
    rng random = {seed};
    random_scene *fixture = random_scene_create(seed, object_count, NULL);
    for (size_t frame = 1; frame <= frames; frame++) {
        const size_t edits = rng_one_in(&random, 25) ? object_count / 2 : rng_below(&random, 8);
        for (size_t i = 0; i < edits; i++) {
            ASSERT_OK(random_scene_edit(fixture, rng_next(&random)));
        }
        commit_and_audit(fixture, &random, 4);
        if (frame % ((frames + 4) / 5) == 0) {
            audit_thoroughly(fixture, &random);
        }
    }
    random_scene_free(fixture);
}

static void long_runs_on_small_scenes(void) {
    run_frames(1, 1, 1500);
    run_frames(2, 30, 1500);
}

static void long_runs_on_middling_scenes(void) {
    run_frames(3, 300, 800);
    run_frames(4, 2500, 400);
}

static void a_long_run_on_a_large_scene(void) {
    run_frames(5, 30000, 100);
}

static void everything_moves_in_one_call_frame_after_frame(void) {
    const float steps[] = {0.15F, 0.15F, 0, 1, 0.15F, 10, 0.15F};
    rng random = {10};
    for (size_t count = 90; count <= 9000; count *= 10) {
        random_scene *fixture = random_scene_create(10, count, NULL);
        for (size_t frame = 0; frame < 2 * COUNT_OF(steps); frame++) {
            ASSERT_OK(random_scene_move_all(fixture, frame, steps[frame / 2], frame % 2 == 1));
            ASSERT_OK(random_scene_edit(fixture, rng_next(&random)));
            commit_and_audit(fixture, &random, 8);
            if (frame % 4 == 1) {
                audit_thoroughly(fixture, &random);
            }
        }
        random_scene_free(fixture);
    }
}

static void growing_from_nothing_and_shrinking_back_twice(void) {
    rng random = {6};
    random_scene *fixture = random_scene_create(6, 0, NULL);
    tracked_scene *world = &fixture->world;
    fixture->extent = 20;
    for (size_t pass = 0; pass < 4; pass++) {
        const size_t goal = pass % 2 ? 0 : 5000;
        for (size_t step = 1; world->count != goal; step++) {
            ASSERT_OK(goal > 0 ? tracked_scene_add(world, random_object(&random, fixture->shapes,
                                                                        RANDOM_SCENE_MESHES, 20))
                               : tracked_scene_remove(world, rng_below(&random, world->count)));
            if (pass < 2 || step % 700 == 0) {
                ASSERT_OK(fpk_scene_commit(world->scene));
            }
            if (step % 1400 == 0 || world->count < 3) {
                audit_thoroughly(fixture, &random);
                commit_and_audit(fixture, &random, 20);
            }
        }
    }
    random_scene_free(fixture);
}

static void whole_regions_vanish_and_return(void) {
    rng random = {7};
    random_scene *fixture = random_scene_create(7, 6000, NULL);
    tracked_scene *world = &fixture->world;
    for (size_t round = 0; round < 8; round++) {
        const vec3l side = to_vec3l(rng_direction(&random));
        for (size_t i = world->count; i-- > 0;) {
            tracked_object object = world->objects[i];
            object.desc.hidden = vec3l_dot(to_vec3l(matrix_position(&object.transform)), side) > 3;
            if (object.desc.hidden != world->objects[i].desc.hidden) {
                ASSERT_OK(round % 3 == 2 ? tracked_scene_remove(world, i)
                                         : tracked_scene_replace(world, i, object));
            }
        }
        audit_thoroughly(fixture, &random);
        commit_and_audit(fixture, &random, 30);
    }
    random_scene_free(fixture);
}

static void null_is_the_identity_except_in_set_object(void) {
    tracked_scene world = tracked_scene_create(NULL);
    fpk_object_desc desc = {.shape = FPK_SHAPE_SPHERE, .sphere = {.radius = 1}};
    const fpk_ray ray = ray_down(0, 0, 10);
    fpk_hit hit;
    ASSERT_OK(fpk_scene_add(world.scene, &desc, NULL));
    ASSERT_OK(fpk_scene_commit(world.scene));
    ASSERT_OK(fpk_scene_pick(world.scene, &ray, NULL, &hit));
    ASSERT_HIT_AT(hit, 9);

    ASSERT_OK(fpk_scene_set_positions(world.scene, &hit.object, 1, (float[]){0, 0, 5}, 0));
    ASSERT_OK(fpk_scene_get_object(world.scene, hit.object, &desc));
    desc.sphere.radius = 2;
    ASSERT_OK(fpk_scene_set_object(world.scene, hit.object, &desc));
    ASSERT_OK(fpk_scene_commit(world.scene));
    ASSERT_OK(fpk_scene_pick(world.scene, &ray, NULL, &hit));
    ASSERT_HIT_AT(hit, 3);

    ASSERT_OK(fpk_scene_set_transform(world.scene, hit.object, NULL));
    ASSERT_OK(fpk_scene_commit(world.scene));
    ASSERT_OK(fpk_scene_pick(world.scene, &ray, NULL, &hit));
    ASSERT_HIT_AT(hit, 8);
    tracked_scene_free(&world);
}

/* The buffer ends with its last float, and holds NaN between the entries. */
static void move_all_at_stride(random_scene *fixture, rng *random, bool positions_alone,
                               size_t gap) {
    tracked_scene *world = &fixture->world;
    const size_t size = positions_alone ? sizeof(fpk_vec3) : sizeof(matrix);
    const size_t bytes = (world->count - 1) * (size + gap) + size;
    void *buffer = memset(test_array(bytes, 1), 0xFF, bytes);
    fpk_object *handles = test_array(world->count, sizeof *handles);
    for (size_t i = 0; i < world->count; i++) {
        matrix *transform = &world->objects[i].transform;
        *transform = matrix_placed(positions_alone ? *transform : random_rotation(random),
                                   rng_point(random, fixture->extent));
        memcpy((char *)buffer + i * (size + gap), &transform->m[positions_alone ? 12 : 0], size);
        handles[i] = world->objects[i].handle;
    }
    ASSERT_OK((positions_alone ? fpk_scene_set_positions : fpk_scene_set_transforms)(
        world->scene, handles, world->count, buffer, gap > 0 ? size + gap : 0));
    free(handles);
    free(buffer);
}

static void bulk_edits_at_any_stride_on_every_isa(void) {
    const size_t gaps[] = {0, 1, 4, 100};
    rng random = {8};
    random_scene *fixture = random_scene_create(8, 333, NULL);
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        for (size_t i = 0; i < 2 * COUNT_OF(gaps); i++) {
            move_all_at_stride(fixture, &random, i % 2 == 1, gaps[i / 2]);
            audit_thoroughly(fixture, &random);
        }
    }
    random_scene_free(fixture);
}

static void endless_churn_takes_no_more_memory(void) {
    counting_heap memory = {0};
    rng random = {9};
    random_scene *fixture =
        random_scene_create(9, 2000, &(fpk_scene_desc){.allocator = counting_allocator(&memory)});
    size_t settled = 0;
    for (size_t frame = 0; frame < 1000; frame++) {
        for (size_t i = 0; i < 40; i++) {
            const tracked_object object =
                random_object(&random, fixture->shapes, RANDOM_SCENE_MESHES, 16);
            ASSERT_OK(tracked_scene_remove(&fixture->world, rng_below(&random, 2000)));
            ASSERT_OK(tracked_scene_add(
                &fixture->world,
                object_at(object, (float)frame, object.transform.m[13], object.transform.m[14])));
        }
        ASSERT_OK(fpk_scene_commit(fixture->world.scene));
        settled = frame == 100 ? memory.live_bytes : settled;
    }
    ASSERT_MSG(memory.live_bytes <= 2 * settled, "%zu after %zu", memory.live_bytes, settled);
    random_scene_free(fixture);
    ASSERT(memory.live_blocks == 0);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(long_runs_on_small_scenes),
        TEST_CASE(long_runs_on_middling_scenes),
        TEST_CASE(a_long_run_on_a_large_scene),
        TEST_CASE(everything_moves_in_one_call_frame_after_frame),
        TEST_CASE(growing_from_nothing_and_shrinking_back_twice),
        TEST_CASE(whole_regions_vanish_and_return),
        TEST_CASE(null_is_the_identity_except_in_set_object),
        TEST_CASE(bulk_edits_at_any_stride_on_every_isa),
        TEST_CASE(endless_churn_takes_no_more_memory),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
