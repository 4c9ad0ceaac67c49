#include "random_scene.h"

#include "allocator.h"
#include "check.h"
#include "vec.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_IN_BURST = 64 };

static tracked_object random_scene_object(const random_scene *fixture, rng *random) {
    tracked_object object =
        random_object(random, fixture->shapes, RANDOM_SCENE_MESHES, fixture->extent);
    randomize_attributes(random, &object);
    return object;
}

random_scene *random_scene_create(uint64_t seed, size_t object_count, const fpk_scene_desc *desc) {
    rng random = {seed};
    random_scene *fixture = test_array(1, sizeof *fixture);
    fixture->shapes[0] = geometry_cube(1);
    fixture->shapes[1] = geometry_blob(&random, 3, 0.4F);
    fixture->shapes[2] = geometry_soup(&random, FPK_TRIANGLES, 40, 0.5F);
    fixture->shapes[3] = geometry_grid(2);
    fixture->shapes[4] = geometry_triangle();
    fpk_mesh_desc options = {.deformable = true};
    if (desc != NULL) {
        options.allocator = desc->allocator;
        options.jobs = desc->jobs;
    }
    for (size_t i = 0; i < RANDOM_SCENE_MESHES; i++) {
        require(geometry_build(&fixture->shapes[i], &options) == FPK_OK, "a mesh was refused");
    }
    fixture->extent = 1;
    while (fixture->extent * fixture->extent * fixture->extent < 2 * (float)object_count) {
        fixture->extent += 0.5F;
    }
    fixture->world = tracked_scene_create(desc);
    for (size_t i = 0; i < object_count; i++) {
        require(tracked_scene_add(&fixture->world, random_scene_object(fixture, &random)) == FPK_OK,
                "an add failed");
    }
    require(fpk_scene_commit(fixture->world.scene) == FPK_OK, "a commit failed");
    return fixture;
}

void random_scene_free(random_scene *fixture) {
    tracked_scene_free(&fixture->world);
    for (size_t i = 0; i < RANDOM_SCENE_MESHES; i++) {
        geometry_free(&fixture->shapes[i]);
    }
    free(fixture);
}

static fpk_status move_in_bulk(tracked_scene *world, rng *random, size_t count, bool at_random,
                               float step, bool positions_alone) {
    size_t *movers = test_array(count, sizeof *movers);
    fpk_object *handles = test_array(count, sizeof *handles);
    matrix *transforms = test_array(count, sizeof *transforms);
    for (size_t i = 0; i < count; i++) {
        movers[i] = at_random ? rng_below(random, world->count) : i;
        const matrix old = world->objects[movers[i]].transform;
        const matrix turned = positions_alone ? old : random_rotation(random);
        handles[i] = world->objects[movers[i]].handle;
        transforms[i] = matrix_placed(
            turned, vec_add(vec_scale(matrix_position(&old), 0.99F), rng_point(random, step)));
    }
    const fpk_status status =
        positions_alone
            ? fpk_scene_set_positions(world->scene, handles, count, &transforms[0].m[12],
                                      sizeof(matrix))
            : fpk_scene_set_transforms(world->scene, handles, count, transforms[0].m, 0);
    for (size_t i = 0; i < count && status == FPK_OK; i++) {
        world->objects[movers[i]].transform = transforms[i];
    }
    free(movers);
    free(handles);
    free(transforms);
    return status;
}

/* An object may come twice. */
static fpk_status move_burst(random_scene *fixture, rng *random, bool positions_alone) {
    const size_t count = 1 + rng_below(random, MAX_IN_BURST);
    const float step = rng_one_in(random, 3) ? fixture->extent / 4 : 0.3F;
    return move_in_bulk(&fixture->world, random, count, true, step, positions_alone);
}

fpk_status random_scene_move_all(random_scene *fixture, uint64_t seed, float step,
                                 bool positions_alone) {
    return move_in_bulk(&fixture->world, &(rng){seed}, fixture->world.count, false, step,
                        positions_alone);
}

static fpk_status deform(geometry *shape, rng *random) {
    fpk_vec3 *const old = shape->vertices;
    shape->vertices = test_array(shape->vertex_count, sizeof *old);
    for (size_t i = 0; i < shape->vertex_count; i++) {
        shape->vertices[i] = vec_add(vec_scale(old[i], 0.9F), rng_point(random, 0.5F));
    }
    const fpk_status status = geometry_update(shape);
    if (status != FPK_OK) {
        memcpy(shape->vertices, old, shape->vertex_count * sizeof *old);
    }
    free(old);
    return status;
}

fpk_status random_scene_edit(random_scene *fixture, uint64_t seed) {
    rng random = {seed};
    tracked_scene *world = &fixture->world;
    const size_t index = rng_below(&random, world->count);
    const uint32_t choice = world->count == 0 ? 0 : rng_below(&random, 100);
    tracked_object fresh = random_scene_object(fixture, &random);
    if (choice < 25) {
        return tracked_scene_add(world, fresh);
    }
    if (choice < 50) {
        return tracked_scene_remove(world, index);
    }
    if (choice < 60) {
        return tracked_scene_replace(world, index, fresh);
    }
    if (choice < 70) {
        fresh = world->objects[index];
        randomize_attributes(&random, &fresh);
        return tracked_scene_replace(world, index, fresh);
    }
    if (choice < 90) {
        return tracked_scene_set_transform(world, index, fresh.transform);
    }
    if (choice < 99) {
        return move_burst(fixture, &random, choice < 95);
    }
    return deform(&fixture->shapes[rng_below(&random, RANDOM_SCENE_MESHES)], &random);
}

fpk_ray *random_scene_rays(const random_scene *fixture, rng *random, size_t count) {
    fpk_ray *rays = test_array(count, sizeof *rays);
    for (size_t i = 0; i < count; i++) {
        rays[i] = rng_ray(random, fixture->extent);
        if (fixture->world.count > 0 && rng_one_in(random, 2)) {
            const tracked_object *target_object =
                &fixture->world.objects[rng_below(random, fixture->world.count)];
            const fpk_vec3 target =
                vec_add(matrix_position(&target_object->transform), rng_point(random, 0.5F));
            rays[i].direction = vec_scale(rays[i].direction, rng_one_in(random, 2) ? 0.05F : 1);
            rays[i].origin = vec_sub(target, rays[i].direction);
        }
    }
    return rays;
}

static bool accept_most(void *context, const fpk_hit *hit, size_t ray) {
    (void)ray;
    const uint64_t *salt = context;
    rng choice = {*salt + hit->user_data + 2ULL * hit->primitive + hit->front_face};
    return !rng_one_in(&choice, 3);
}

void random_filter(rng *random, const tracked_scene *world, float extent, filter *result) {
    *result = (filter){.salt = rng_next(random)};
    fpk_query *query = &result->query;
    query->cull_back_faces = rng_one_in(random, 3);
    query->ignore_layers = rng_one_in(random, 3) ? rng_below(random, 15) : 0;
    if (rng_one_in(random, 3)) {
        query->accept = accept_most;
        query->context = &result->salt;
        query->opaque_layers = result->salt % 2 == 0 ? (uint32_t)(result->salt >> 8) : 0;
    }
    if (rng_one_in(random, 3)) {
        query->clip_planes = result->planes;
        query->clip_plane_count = 1 + rng_below(random, COUNT_OF(result->planes));
        for (size_t i = 0; i < query->clip_plane_count; i++) {
            result->planes[i].normal = rng_point(random, 2);
            result->planes[i].offset = rng_range(random, -0.3F, 1) * extent;
        }
    }
    if (rng_one_in(random, 3) && world != NULL && world->count > 0) {
        query->ignore_objects = result->ignored;
        query->ignore_object_count = 1 + rng_below(random, COUNT_OF(result->ignored));
        for (size_t i = 0; i < query->ignore_object_count; i++) {
            result->ignored[i] = world->objects[rng_below(random, world->count)].handle;
        }
        query->ignore_sorted = result->salt % 3 != 0;
        if (query->ignore_sorted) {
            sort_handles(result->ignored, query->ignore_object_count);
        }
    }
}
