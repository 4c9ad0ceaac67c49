#include "support/expect.h"

#include <criterion/criterion.h>

#include <stdio.h>

static bool holds(fpk_box box, vec3l point) {
    return box.min.x <= point.x && box.min.y <= point.y && box.min.z <= point.z &&
           box.max.x >= point.x && box.max.y >= point.y && box.max.z >= point.z;
}

static bool is_zeros(fpk_box box) {
    return vec3l_length(to_vec3l(box.min)) == 0 && vec3l_length(to_vec3l(box.max)) == 0;
}

/* A point of the surface, in world space. */
static vec3l surface_point(const tracked_object *object, rng *random) {
    const fpk_object_desc *desc = &object->desc;
    const vec3l outward = vec3l_unit(to_vec3l(rng_direction(random)));
    vec3l point = vec3l_along(to_vec3l(desc->sphere.center), outward, desc->sphere.radius);
    if (desc->shape == FPK_SHAPE_MESH) {
        point =
            to_vec3l(object->geometry->vertices[rng_below(random, object->geometry->vertex_count)]);
    } else if (desc->shape == FPK_SHAPE_BOX) {
        const fpk_vec3 ends[] = {desc->box.min, desc->box.max};
        point = (vec3l){ends[outward.x > 0].x, ends[outward.y > 0].y, ends[outward.z > 0].z};
    } else if (desc->shape == FPK_SHAPE_CAPSULE) {
        const fpk_vec3 end = rng_one_in(random, 2) ? desc->capsule.a : desc->capsule.b;
        point = vec3l_along(to_vec3l(end), outward, desc->capsule.radius);
    }
    return matrix_point(&object->transform, point);
}

Test(inspecting, the_version_is_that_of_the_header) {
    char expected[32];
    snprintf(expected, sizeof expected, "%d.%d.%d", FPK_VERSION_MAJOR, FPK_VERSION_MINOR,
             FPK_VERSION_PATCH);
    cr_assert_eq(strcmp(fpk_version(), expected), 0);
}

Test(inspecting, mesh_stats_count_every_byte_and_primitive) {
    rng random = {1};
    for (size_t i = 0; i < 6; i++) {
        counting_heap memory = {0};
        geometry shape = geometry_soup(&random, (fpk_topology)(i % 3), 5000, 0.1F);
        const fpk_mesh_desc options = {.allocator = counting_allocator(&memory),
                                       .deformable = i >= 3};
        ASSERT_OK(geometry_build(&shape, &options));
        fpk_stats stats;
        memset(&stats, 0xFF, sizeof stats);
        ASSERT_OK(fpk_mesh_get_stats(shape.mesh, &stats));
        cr_assert_eq(stats.count, 5000);
        cr_assert_eq(stats.bytes, memory.live_bytes);
        cr_assert(stats.node_count > 0 && stats.node_count < 5000 && stats.reserved[3] == 0);
        for (size_t k = 0; k < shape.vertex_count; k++) {
            cr_assert(holds(stats.bounds, to_vec3l(shape.vertices[k])));
        }
        cr_assert_lt(vec3l_distance(to_vec3l(stats.bounds.min), to_vec3l(stats.bounds.max)), 4);
        geometry_free(&shape);
        cr_assert_eq(memory.live_blocks, 0);
    }
}

/* The padding of a BVH's AABBs rounds some neighbouring floats to one value. */
Test(inspecting, mesh_bounds_are_exact_when_extremes_are_one_ulp_apart) {
    enum { COUNT = 400 };
    for (size_t i = 0; i < 2 * 16 * 4; i++) {
        const float side = i % 2 == 0 ? 1.0F : -1.0F;
        const size_t ulps = i / 2 % 16 + 1;
        const float extreme = side * (1 - (float)ulps * 0x1p-24F);
        fpk_vec3 points[COUNT];
        for (size_t k = 0; k < COUNT; k++) {
            points[k] = vec(nextafterf(extreme, 0), (float)k, 0);
        }
        points[i / 32 * (COUNT - 1) / 3].x = extreme;
        geometry shape = built(geometry_from(points, COUNT, FPK_POINTS));
        fpk_stats stats;
        ASSERT_OK(fpk_mesh_get_stats(shape.mesh, &stats));
        cr_assert_eq(side > 0 ? stats.bounds.max.x : stats.bounds.min.x, extreme, "%a", extreme);
        geometry_free(&shape);
    }
}

Test(inspecting, scene_stats_count_every_byte_and_object) {
    counting_heap memory = {0};
    rng random = {2};
    random_scene *fixture =
        random_scene_create(2, 3000, &(fpk_scene_desc){.allocator = counting_allocator(&memory)});
    for (size_t round = 0; round < 10; round++) {
        fpk_stats stats;
        size_t mesh_bytes = 0;
        for (size_t i = 0; i < RANDOM_SCENE_MESHES; i++) {
            ASSERT_OK(fpk_mesh_get_stats(fixture->shapes[i].mesh, &stats));
            mesh_bytes += stats.bytes;
        }
        ASSERT_OK(fpk_scene_get_stats(fixture->world.scene, &stats));
        cr_assert_eq(stats.count, fixture->world.count);
        cr_assert_eq(stats.bytes + mesh_bytes, memory.live_bytes);
        cr_assert(stats.node_count > 0 && stats.node_count < stats.count);
        for (size_t i = 0; i < 500; i++) {
            ASSERT_OK(random_scene_edit(fixture, rng_next(&random)));
        }
        if (round % 2 == 0) {
            ASSERT_OK(fpk_scene_commit(fixture->world.scene));
        }
    }
    random_scene_free(fixture);
}

Test(inspecting, the_bounds_of_a_scene_are_those_of_its_last_commit) {
    tracked_scene world = scene_with(unit_sphere_at(5, 0, 0));
    fpk_stats stats;
    ASSERT_OK(tracked_scene_set_transform(&world, 0, matrix_translation(vec(-50, 0, 0))));
    ASSERT_OK(fpk_scene_get_stats(world.scene, &stats));
    cr_assert_float_eq(stats.bounds.min.x, 4, 0.01);
    ASSERT_OK(fpk_scene_commit(world.scene));
    ASSERT_OK(fpk_scene_get_stats(world.scene, &stats));
    cr_assert_float_eq(stats.bounds.max.x, -49, 0.01);
    ASSERT_OK(tracked_scene_remove(&world, 0));
    ASSERT_OK(fpk_scene_commit(world.scene));
    ASSERT_OK(fpk_scene_get_stats(world.scene, &stats));
    cr_assert(stats.count == 0 && is_zeros(stats.bounds));
    tracked_scene_free(&world);
}

Test(inspecting, the_bounds_of_an_object_hold_it_and_little_more) {
    rng random = {3};
    random_scene *fixture = random_scene_create(3, 500, NULL);
    for (size_t i = 0; i < fixture->world.count; i++) {
        const tracked_object *object = &fixture->world.objects[i];
        fpk_box bounds;
        ASSERT_OK(fpk_scene_get_bounds(fixture->world.scene, object->handle, &bounds));
        for (size_t k = 0; k < 100; k++) {
            ASSERT_PASSES(holds(bounds, surface_point(object, &random)) ? NULL : "it sticks out");
        }
        cr_assert_lt(vec3l_distance(to_vec3l(bounds.min), to_vec3l(bounds.max)), 20);
    }
    random_scene_free(fixture);
}

Test(inspecting, bounds_stay_tight_far_from_the_origin) {
    tracked_scene world = scene_with(object_at(centered_box(), 4e6F, 0, 0));
    fpk_box bounds;
    ASSERT_OK(fpk_scene_get_bounds(world.scene, world.objects[0].handle, &bounds));
    cr_assert(bounds.min.x <= 4e6F - 1 && bounds.max.x >= 4e6F + 1);
    cr_assert_leq(bounds.max.x - bounds.min.x, 2.5F); /* floats are 0.25 apart there */
    tracked_scene_free(&world);
}

Test(inspecting, nothing_has_bounds_of_zeros_and_no_bvh) {
    geometry nothing = built(geometry_blank(0, 0));
    tracked_scene world = scene_with(object_at(mesh_object(&nothing), 5, 5, 5));
    fpk_stats stats;
    fpk_box bounds;
    size_t count = 1;
    ASSERT_OK(fpk_mesh_get_stats(nothing.mesh, &stats));
    cr_assert(stats.count == 0 && is_zeros(stats.bounds));
    ASSERT_OK(fpk_scene_get_stats(world.scene, &stats));
    cr_assert(stats.count == 1 && is_zeros(stats.bounds));
    ASSERT_OK(fpk_scene_get_bounds(world.scene, world.objects[0].handle, &bounds));
    cr_assert(is_zeros(bounds));
    ASSERT_OK(fpk_mesh_get_tree_level(nothing.mesh, 0, NULL, 0, &count));
    cr_assert_eq(count, 0);
    ASSERT_OK(fpk_scene_get_tree_level(world.scene, 0, NULL, 0, &count));
    cr_assert_eq(count, 0);
    tracked_scene_free(&world);
    geometry_free(&nothing);
}

/* Reads a level of the scene's BVH, or of the mesh's if `world` is NULL. */
static size_t read_level(const tracked_scene *world, const geometry *shape, uint32_t level,
                         fpk_box *boxes, size_t capacity) {
    size_t count = 0;
    ASSERT_OK(world != NULL ? fpk_scene_get_tree_level(world->scene, level, boxes, capacity, &count)
                            : fpk_mesh_get_tree_level(shape->mesh, level, boxes, capacity, &count));
    return count;
}

static void assert_levels_cover(const tracked_scene *world, const geometry *shape,
                                const vec3l *points, size_t point_count) {
    const uint32_t levels[] = {0, 1, 2, 3, 4, 5, 100, UINT32_MAX};
    const size_t roots = world != NULL ? 2 : 1; /* overlays have a BVH of their own */
    size_t previous = 0;
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        const size_t count = read_level(world, shape, levels[i], NULL, 0);
        cr_assert(i == 0 ? count == roots : count >= previous + (i < 3), "level %u", levels[i]);
        previous = count;
        fpk_box *boxes = test_array(count, sizeof *boxes);
        fpk_box *half = test_array(count / 2, sizeof *half);
        cr_assert_eq(read_level(world, shape, levels[i], boxes, count), count);
        cr_assert_eq(read_level(world, shape, levels[i], half, count / 2), count);
        cr_assert_eq(memcmp(boxes, half, count / 2 * sizeof *half), 0);
        for (size_t k = 0; k < point_count; k++) {
            size_t box = 0;
            while (box < count && !holds(boxes[box], points[k])) {
                box++;
            }
            ASSERT_PASSES(box < count ? NULL : "a level leaves a point out");
        }
        free(boxes);
        free(half);
    }
}

Test(inspecting, every_level_of_a_bvh_covers_everything) {
    rng random = {4};
    geometry shape = built(geometry_blob(&random, 20, 0.2F));
    random_scene *fixture = random_scene_create(4, 3000, NULL);
    const tracked_object whole = mesh_object(&shape);
    vec3l points[300];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        points[i] = surface_point(&whole, &random);
    }
    assert_levels_cover(NULL, &shape, points, COUNT_OF(points));
    for (size_t i = 0, next = 0; i < COUNT_OF(points); next++) {
        if (!fixture->world.objects[next].desc.hidden) {
            points[i++] = surface_point(&fixture->world.objects[next], &random);
        }
    }
    assert_levels_cover(&fixture->world, &shape, points, COUNT_OF(points));
    random_scene_free(fixture);
    geometry_free(&shape);
}

Test(inspecting, cost_counts_the_work_of_one_pick) {
    rng random = {5};
    geometry shape = built(geometry_blob(&random, 40, 0.01F));
    tracked_scene world =
        scene_of((tracked_object[]){mesh_object(&shape), unit_sphere_at(9, 0, 0)}, 2);
    const fpk_ray rays[] = {ray_down(0.1F, 0.1F, 5), ray_down(9, 0, 5), ray_down(50, 0, 5)};
    fpk_cost costs[3];
    memset(costs, 0xFF, sizeof costs);
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        fpk_hit hit;
        ASSERT_OK(fpk_scene_pick_cost(world.scene, &rays[i], NULL, &hit, &costs[i]));
        cr_assert_eq(costs[i].reserved[4], 0);
    }
    cr_assert(costs[0].objects == 1 && costs[0].nodes >= 4 && costs[0].nodes < 30);
    cr_assert(costs[0].leaves >= 1 && costs[0].leaves < 10);
    cr_assert(costs[1].objects == 1 && costs[1].leaves == 0);
    cr_assert(costs[2].objects == 0 && costs[2].leaves == 0 && costs[2].nodes <= 2);
    tracked_scene_free(&world);
    geometry_free(&shape);
}

Test(inspecting, bad_arguments) {
    geometry quad = built(geometry_grid(1));
    tracked_scene world = scene_with(mesh_object(&quad));
    fpk_stats stats;
    fpk_box box;
    size_t count = 0;
    ASSERT_INVALID(fpk_mesh_get_stats(NULL, &stats));
    ASSERT_INVALID(fpk_mesh_get_stats(quad.mesh, NULL));
    ASSERT_INVALID(fpk_scene_get_stats(NULL, &stats));
    ASSERT_INVALID(fpk_scene_get_stats(world.scene, NULL));
    ASSERT_INVALID(fpk_scene_get_bounds(NULL, world.objects[0].handle, &box));
    ASSERT_INVALID(fpk_scene_get_bounds(world.scene, world.objects[0].handle, NULL));
    ASSERT_INVALID(fpk_mesh_get_tree_level(NULL, 0, &box, 1, &count));
    ASSERT_INVALID(fpk_mesh_get_tree_level(quad.mesh, 0, NULL, 1, &count));
    ASSERT_INVALID(fpk_mesh_get_tree_level(quad.mesh, 0, &box, 1, NULL));
    ASSERT_INVALID(fpk_scene_get_tree_level(NULL, 0, &box, 1, &count));
    ASSERT_INVALID(fpk_scene_get_tree_level(world.scene, 0, NULL, 1, &count));
    ASSERT_INVALID(fpk_scene_get_tree_level(world.scene, 0, &box, 1, NULL));
    ASSERT_OK(tracked_scene_remove(&world, 0));
    ASSERT_STATUS(fpk_scene_get_tree_level(world.scene, 0, &box, 1, &count),
                  FPK_ERROR_NOT_COMMITTED);
    tracked_scene_free(&world);
    geometry_free(&quad);
}
