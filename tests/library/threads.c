/* Everything that the headers allow on several threads at once, for TSan to watch. A plain
 * program, since Criterion does not start under TSan. */
#include "support/allocator.h"
#include "support/cameras.h"
#include "support/check.h"
#include "support/digest_editor.h"
#include "support/isa.h"
#include "support/random_scene.h"
#include "support/vec.h"

#include <fastpick/fastpick.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 4, RAYS = 300 };

typedef struct worker {
    pthread_t thread;
    uint64_t (*work)(random_scene *shared, size_t index);
    random_scene *shared;
    size_t index;
    uint64_t digest;
} worker;

static void *run_worker(void *context) {
    worker *self = context;
    self->digest = self->work(self->shared, self->index);
    return NULL;
}

/* Runs `work` on all threads at once, and then on this one with a scene of its own. */
static void compare_with_one_thread(uint64_t (*work)(random_scene *shared, size_t index)) {
    random_scene *shared = random_scene_create(1, 2000, NULL);
    random_scene *own = random_scene_create(1, 2000, NULL);
    worker workers[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){.work = work, .shared = shared, .index = i};
        require(pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]) == 0,
                "a thread did not start");
    }
    for (size_t i = 0; i < THREADS; i++) {
        require(pthread_join(workers[i].thread, NULL) == 0, "a thread did not end");
    }
    for (size_t i = 0; i < THREADS; i++) {
        require(workers[i].digest == work(own, i), "a thread got other answers");
    }
    require_ok(fpk_scene_commit(shared->world.scene));
    require_ok(fpk_scene_commit(own->world.scene));
    fpk_ray *rays = random_scene_rays(own, &(rng){1}, RAYS);
    require(digest_scene(0, shared->world.scene, rays, RAYS, NULL, MUST_HIT) ==
                digest_scene(0, own->world.scene, rays, RAYS, NULL, MUST_HIT),
            "the threads left another scene");
    free(rays);
    random_scene_free(shared);
    random_scene_free(own);
}

static uint64_t read_everything(random_scene *shared, size_t index) {
    rng random = {index};
    const fpk_scene *scene = shared->world.scene;
    fpk_ray *rays = random_scene_rays(shared, &random, RAYS);
    filter some;
    random_filter(&random, &shared->world, shared->extent, &some);
    uint64_t digest = digest_scene(0, scene, rays, RAYS, NULL, MUST_HIT);
    digest = digest_scene(digest, scene, rays, RAYS, &some.query, MUST_HIT);
    fpk_ray *mesh_rays = rng_rays(&random, RAYS, 1);
    digest = digest_mesh(digest, shared->shapes[1].mesh, mesh_rays, RAYS, NULL, MUST_HIT);
    free(mesh_rays);
    const camera_spec spec = random_camera_spec(&random, shared->extent, (fpk_rect){0, 0, 32, 24});
    const fpk_camera camera = camera_from_spec(&spec);
    digest = digest_selection(digest, scene, &camera, NULL, index, MUST_HIT);
    digest = digest_editor(digest, &shared->world, &camera, NULL, index, MUST_HIT);
    digest = digest_spatial(digest, &shared->world, shared->extent, NULL, index, MUST_HIT);

    fpk_stats stats;
    fpk_box bounds;
    fpk_hit hit;
    fpk_cost cost;
    size_t count = 0;
    require_ok(fpk_scene_get_stats(scene, &stats));
    require_ok(fpk_scene_get_bounds(scene, shared->world.objects[0].handle, &bounds));
    require_ok(fpk_scene_get_tree_level(scene, 2, NULL, 0, &count));
    require_ok(fpk_scene_pick_cost(scene, rays, NULL, &hit, &cost));
    require(stats.count == shared->world.count && count > 0, "the scene reads as empty");
    free(rays);
    return digest_bytes(digest_number(digest, stats.count), &hit, sizeof hit);
}

static uint64_t switch_isa_and_read(random_scene *shared, size_t index) {
    uint64_t digest = 0;
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        digest = digest_number(digest, read_everything(shared, index));
    }
    return digest;
}

static uint64_t edit_own_scenes_of_shared_meshes(random_scene *shared, size_t index) {
    rng random = {index};
    fpk_ray *rays = rng_rays(&random, 20, 3);
    uint64_t digest = 0;
    for (size_t life = 0; life < 40; life++) {
        tracked_scene world = tracked_scene_create(NULL);
        for (size_t i = 0; i < 60; i++) {
            const tracked_object object =
                random_object(&random, shared->shapes, RANDOM_SCENE_MESHES, 3);
            require_ok(i % 3 < 2 ? tracked_scene_add(&world, object)
                                 : tracked_scene_replace(&world, 0, object));
            if (i % 4 == 3) {
                require_ok(tracked_scene_remove(&world, 0));
                require_ok(fpk_scene_commit(world.scene));
            }
        }
        digest = digest_scene(digest, world.scene, rays, 20, NULL, MUST_HIT);
        tracked_scene_free(&world);
    }
    free(rays);
    return digest;
}

static uint64_t update_own_mesh_of_a_shared_scene(random_scene *shared, size_t index) {
    geometry *shape = &shared->shapes[index];
    fpk_ray *rays = rng_rays(&(rng){index}, 20, 1);
    uint64_t digest = 0;
    for (size_t frame = 0; frame < 100; frame++) {
        geometry_move(shape, 1.004F, vec(0.01F, 0, 0));
        require_ok(geometry_update(shape));
        digest = digest_mesh(digest, shape->mesh, rays, 20, NULL, MUST_HIT);
    }
    free(rays);
    return digest;
}

/* Names each object twice in one call, so that two tasks would write it if they shared by entry. */
static void move_each_twice(const tracked_scene *world) {
    const size_t count = 2 * world->count;
    fpk_object *handles = test_array(count, sizeof *handles);
    fpk_vec3 *positions = test_array(count, sizeof *positions);
    for (size_t i = 0; i < count; i++) {
        const tracked_object *object = &world->objects[i < world->count ? i : i - world->count];
        handles[i] = object->handle;
        positions[i] = i < world->count ? vec(0, 0, 0) : matrix_position(&object->transform);
    }
    require_ok(fpk_scene_set_positions(world->scene, handles, count, &positions->x, 0));
    require_ok(fpk_scene_commit(world->scene));
    free(handles);
    free(positions);
}

/* counting_heap is not thread-safe, so TSan also sees any allocation inside a job. */
static uint64_t digest_of_large_work(fpk_jobs jobs) {
    counting_heap memory = {0};
    const fpk_allocator allocator = counting_allocator(&memory);
    const fpk_query query = {.jobs = jobs};
    rng random = {2};
    geometry blob = geometry_blob(&random, 60, 0.05F);
    require_ok(geometry_build(
        &blob, &(fpk_mesh_desc){.deformable = true, .allocator = allocator, .jobs = jobs}));
    geometry_move(&blob, 20, vec(1, 0, 0));
    require_ok(geometry_update(&blob));

    random_scene *fixture =
        random_scene_create(2, 15000, &(fpk_scene_desc){.allocator = allocator, .jobs = jobs});
    for (uint64_t i = 1; i <= 6000; i++) {
        require_ok(random_scene_edit(fixture, i));
        if (i % 3000 == 0) {
            require_ok(fpk_scene_commit(fixture->world.scene));
        }
    }
    for (uint64_t i = 0; i < 4; i++) {
        require_ok(
            random_scene_move_all(fixture, i, i < 2 ? 0.15F : fixture->extent / 4, i % 2 == 1));
        require_ok(fpk_scene_commit(fixture->world.scene));
    }
    move_each_twice(&fixture->world);
    fpk_ray *rays = random_scene_rays(fixture, &random, 2000);
    uint64_t digest = digest_mesh(0, blob.mesh, rays, 2000, &query, MUST_HIT);
    digest = digest_scene(digest, fixture->world.scene, rays, 2000, &query, MUST_HIT);
    const camera_spec spec =
        random_camera_spec(&random, fixture->extent, (fpk_rect){0, 0, 200, 150});
    const fpk_camera camera = camera_from_spec(&spec);
    digest = digest_selection(digest, fixture->world.scene, &camera, &query, 1, MUST_HIT);
    digest = digest_editor(digest, &fixture->world, &camera, &query, 1, MUST_HIT);
    digest = digest_spatial(digest, &fixture->world, fixture->extent, &query, 1, MUST_HIT);
    free(rays);
    random_scene_free(fixture);
    geometry_free(&blob);
    return digest;
}

static void compare_pools_with_no_jobs(void) {
    const uint64_t expected = digest_of_large_work((fpk_jobs){0});
    for (uint32_t worker_count = 2; worker_count <= 5; worker_count += 3) {
        fpk_pool *pool = NULL;
        require_ok(fpk_pool_create(worker_count, NULL, &pool));
        require(digest_of_large_work(fpk_pool_jobs(pool)) == expected, "a pool got other answers");
        fpk_pool_destroy(pool);
    }
}

int main(void) {
    uint64_t (*const works[])(random_scene *, size_t) = {read_everything, switch_isa_and_read,
                                                         edit_own_scenes_of_shared_meshes,
                                                         update_own_mesh_of_a_shared_scene};
    for (size_t i = 0; i < COUNT_OF(works); i++) {
        compare_with_one_thread(works[i]);
    }
    compare_pools_with_no_jobs();
    printf("%zu passed, 0 failed\n", COUNT_OF(works) + 1);
    return EXIT_SUCCESS;
}
