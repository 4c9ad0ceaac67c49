#include "support/digest.h"
#include "support/expect.h"
#include "support/runner.h"

static geometry copy_of(const geometry *shape) {
    geometry copy = geometry_blank(shape->vertex_count, shape->index_count);
    memcpy(copy.vertices, shape->vertices, shape->vertex_count * sizeof *shape->vertices);
    memcpy(copy.indices, shape->indices, shape->index_count * sizeof *shape->indices);
    return copy;
}

static void audit_against_fresh(const geometry *shape, rng *random, float extent, hit_rule rule) {
    geometry fresh = built(copy_of(shape));
    fpk_ray *rays = rng_rays(random, 100, extent);
    ASSERT_PASSES(audit_mesh(shape, (ray_set){rays, 100, NULL, 5}));
    ASSERT(digest_mesh(0, shape->mesh, rays, 100, NULL, rule) ==
           digest_mesh(0, fresh.mesh, rays, 100, NULL, rule));
    free(rays);
    geometry_free(&fresh);
}

static void update_and_audit(geometry *shape, rng *random, float extent, hit_rule rule) {
    ASSERT_OK(geometry_update(shape));
    audit_against_fresh(shape, random, extent, rule);
}

static void frame_after_frame_at_every_size(void) {
    const uint32_t cells[] = {1, 2, 5, 14};
    rng random = {1};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        geometry shape = built_deformable(geometry_blob(&random, cells[i], 0.1F));
        for (size_t frame = 0; frame < 20; frame++) {
            for (size_t k = 0; k < shape.vertex_count; k++) {
                shape.vertices[k] = vec_add(shape.vertices[k], rng_point(&random, 0.05F));
            }
            update_and_audit(&shape, &random, 1, MUST_HIT);
        }
        geometry_free(&shape);
    }
}

static void triangles_that_start_collapsed_or_non_finite_come_to_life(void) {
    const float starts[] = {0, NAN, INFINITY};
    rng random = {2};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        geometry whole = geometry_blob(&random, 6, 0.2F);
        geometry shape = copy_of(&whole);
        geometry_move(&shape, starts[i], vec(0, 0, 0));
        shape = built_deformable(shape);
        tracked_scene world = scene_with(object_at(mesh_object(&shape), 5, 0, 0));
        for (size_t frame = 0; frame < 4; frame++) {
            memcpy(shape.vertices, whole.vertices, whole.vertex_count * sizeof(fpk_vec3));
            geometry_move(&shape, frame % 2 ? starts[i] : 1, vec(0, 0, 0));
            update_and_audit(&shape, &random, 1, frame % 2 ? MAY_MISS : MUST_HIT);
            ASSERT_OK(fpk_scene_commit(world.scene));
            ASSERT(pick(&world, ray_down(5, 0, 3), NULL).found == (frame % 2 == 0));
        }
        tracked_scene_free(&world);
        geometry_free(&shape);
        geometry_free(&whole);
    }
}

static void vertices_that_start_in_one_place_may_part(void) {
    rng random = {3};
    geometry sheet = geometry_grid(12);
    geometry loose = geometry_blank(sheet.index_count, sheet.index_count);
    for (size_t i = 0; i < sheet.index_count; i++) {
        loose.vertices[i] = sheet.vertices[sheet.indices[i]];
    }
    loose = built_deformable(loose);
    for (size_t i = 0; i < loose.vertex_count; i++) {
        loose.vertices[i] = vec_add(loose.vertices[i], rng_point(&random, 0.04F));
    }
    update_and_audit(&loose, &random, 1, MUST_HIT);
    geometry_free(&loose);
    geometry_free(&sheet);
}

static void jumps_in_scale(void) {
    const float factors[] = {1e30F, 1e-30F, 1e-30F, 1e30F};
    rng random = {4};
    geometry shape = built_deformable(geometry_blob(&random, 5, 0.2F));
    float scale = 1;
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        geometry_move(&shape, factors[i], vec(0, 0, 0));
        scale *= factors[i];
        update_and_audit(&shape, &random, scale, MUST_HIT);
    }
    geometry_free(&shape);
}

static void an_update_takes_any_stride_on_every_isa(void) {
    enum { STRIDE = 21 };
    rng random = {5};
    geometry shape = built_deformable(geometry_blob(&random, 4, 0.2F));
    const size_t size = 1 + (shape.vertex_count - 1) * STRIDE + sizeof(fpk_vec3);
    char *buffer = memset(test_array(size, 1), 0xFF, size);
    fpk_ray *rays = rng_rays(&random, 200, 1);
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        geometry_move(&shape, 0.9F, vec(0, 0.1F, 0));
        for (size_t i = 0; i < shape.vertex_count; i++) {
            memcpy(buffer + 1 + i * STRIDE, &shape.vertices[i], sizeof(fpk_vec3));
        }
        ASSERT_OK(fpk_mesh_update(shape.mesh, buffer + 1, STRIDE));
        ASSERT_PASSES(audit_mesh(&shape, (ray_set){.rays = rays, .count = 200}));
    }
    free(rays);
    free(buffer);
    geometry_free(&shape);
}

/* ---- Some vertices. */

static void strokes_cut_holes_and_fill_them(void) {
    const fpk_vec3 missing[] = {{NAN, 0, 0}, {0, -INFINITY, 0}, {FLT_MAX, 0, -NAN}};
    rng random = {9};
    geometry shapes[] = {geometry_blob(&random, 9, 0.1F), geometry_grid(14),
                         geometry_soup(&random, FPK_TRIANGLES, 300, 0.3F),
                         geometry_lattice(&random, 100, 1)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        geometry home = copy_of(&shapes[i]);
        geometry shape = built_deformable(shapes[i]);
        for (size_t frame = 0; frame < 25; frame++) {
            uint32_t numbers[40];
            const size_t count = 1 + rng_below(&random, COUNT_OF(numbers));
            for (size_t k = 0; k < count; k++) {
                numbers[k] = rng_below(&random, shape.vertex_count);
                const fpk_vec3 moved = vec_add(home.vertices[numbers[k]], rng_point(&random, 0.2F));
                shape.vertices[numbers[k]] = rng_one_in(&random, 5) ? missing[k % 3] : moved;
            }
            ASSERT_OK(frame % 8 == 7 ? geometry_update(&shape)
                                     : geometry_update_some(&shape, numbers, count));
            audit_against_fresh(&shape, &random, 1, MUST_HIT);
        }
        geometry_free(&shape);
        geometry_free(&home);
    }
}

/* The leaf test's error bound is the largest of its vertices', which a hole's must not displace. */
static void no_ray_slips_past_a_vertex_beside_a_hole(void) {
    rng random = {10};
    geometry shape = geometry_blob(&random, 8, 0.1F);
    geometry whole = copy_of(&shape);
    shape = built_deformable(shape);
    fpk_ray *rays = test_array(whole.vertex_count, sizeof *rays);
    for (size_t i = 0; i < whole.vertex_count; i++) {
        rays[i] = ray_towards(rng_point(&random, 0.3F), whole.vertices[i]);
        shape.vertices[i].x = rng_one_in(&random, 10) ? NAN : shape.vertices[i].x;
    }
    ASSERT_OK(geometry_update(&shape));
    ASSERT_PASSES(audit_mesh(&shape, (ray_set){.rays = rays, .count = whole.vertex_count}));
    free(rays);
    geometry_free(&shape);
    geometry_free(&whole);
}

static void the_last_of_a_repeated_vertex_wins_at_any_stride(void) {
    enum { STRIDE = 17 };
    const uint32_t numbers[] = {2, 0, 2, 1, 0, 2};
    const fpk_vec3 positions[] = {{NAN, 0, 0}, {9, 9, 9}, {0, 1, 7},
                                  {1, 0, 2},   {0, 0, 2}, {0, 1, 2}};
    char *buffer = test_array(1 + (COUNT_OF(numbers) - 1) * STRIDE + sizeof(fpk_vec3), 1);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        memcpy(buffer + 1 + i * STRIDE, &positions[i], sizeof(fpk_vec3));
    }
    geometry triangle = built_deformable(geometry_triangle());
    ASSERT_OK(
        fpk_mesh_update_vertices(triangle.mesh, numbers, COUNT_OF(numbers), buffer + 1, STRIDE));
    const fpk_ray ray = ray_down(0.2F, 0.2F, 5);
    fpk_hit hit;
    ASSERT_OK(fpk_mesh_pick(triangle.mesh, &ray, NULL, &hit));
    ASSERT_HIT_AT(hit, 3);
    free(buffer);
    geometry_free(&triangle);
}

static void every_scene_sees_a_moved_vertex_after_its_commit(void) {
    geometry sheet = built_deformable(geometry_grid(20));
    tracked_scene worlds[] = {scene_with(mesh_object(&sheet)),
                              scene_with(object_at(mesh_object(&sheet), 0, 0, -1))};
    const uint32_t middle = (uint32_t)sheet.vertex_count / 2;
    const fpk_ray across = fpk_ray_make(vec(-5, 0, 3), vec(1, 0, 0));
    for (size_t frame = 0; frame < 4; frame++) {
        sheet.vertices[middle].z = frame % 2 ? 0 : 8;
        ASSERT_OK(geometry_update_some(&sheet, &middle, 1));
        for (size_t i = 0; i < COUNT_OF(worlds); i++) {
            fpk_hit hit;
            ASSERT_STATUS(fpk_scene_pick(worlds[i].scene, &across, NULL, &hit),
                          FPK_ERROR_NOT_COMMITTED);
            ASSERT_OK(fpk_scene_commit(worlds[i].scene));
            ASSERT(pick(&worlds[i], across, NULL).found == (frame % 2 == 0));
        }
    }
    tracked_scene_free(&worlds[0]);
    tracked_scene_free(&worlds[1]);
    geometry_free(&sheet);
}

/* ---- Rebuilds. */

/* A triangle soup whose last triangle is a ground plane of that size. */
static geometry soup_over_ground(rng *random, float size) {
    geometry shape = geometry_soup(random, FPK_TRIANGLES, 8000, 0.03F);
    const fpk_vec3 ground[] = {{-size, -size, -1}, {size, -size, -1}, {0, size, -1}};
    memcpy(shape.vertices + shape.vertex_count - 3, ground, sizeof ground);
    return shape;
}

static void scramble(float ground) {
    rng random = {6};
    geometry shape = built_deformable(soup_over_ground(&random, ground));
    geometry scrambled = built(soup_over_ground(&random, ground));
    tracked_scene deformed = scene_with(mesh_object(&shape));
    tracked_scene fresh = scene_with(mesh_object(&scrambled));
    fpk_ray *rays = rng_rays(&random, 300, 1);
    const ray_set all = {.rays = rays, .count = 300};
    for (size_t done = 0; done < shape.vertex_count; done += 1200) {
        memcpy(shape.vertices + done, scrambled.vertices + done, 1200 * sizeof(fpk_vec3));
        ASSERT_OK(geometry_update(&shape));
        ASSERT_OK(fpk_scene_commit(deformed.scene));
        ASSERT(mean_work(&deformed, all) < 2 * mean_work(&fresh, all));
    }
    free(rays);
    tracked_scene_free(&deformed);
    tracked_scene_free(&fresh);
    geometry_free(&shape);
    geometry_free(&scrambled);
}

static void a_scrambled_mesh_is_rebuilt_however_large_its_ground(void) {
    scramble(0.01F);
    scramble(100);
    scramble(1e6F);
}

static void scaling_and_an_unused_nan_need_no_rebuild(void) {
    rng random = {8};
    counting_heap memory = {0};
    geometry shape = geometry_soup(&random, FPK_TRIANGLES, 500, 0.1F);
    shape.index_count -= 3;
    shape.vertices[shape.vertex_count - 1].x = NAN;
    ASSERT_OK(geometry_build(
        &shape, &(fpk_mesh_desc){.deformable = true, .allocator = counting_allocator(&memory)}));
    const size_t calls = memory.calls;
    geometry_move(&shape, 3, vec(1, 0, 0));
    ASSERT_OK(geometry_update(&shape));
    ASSERT(memory.calls == calls);
    fpk_ray *rays = rng_rays(&random, 100, 3);
    ASSERT_PASSES(audit_mesh(&shape, (ray_set){.rays = rays, .count = 100}));
    free(rays);
    geometry_free(&shape);
}

static void the_scenes_that_use_a_mesh_follow_it_and_no_others_are_held_up(void) {
    rng random = {7};
    random_scene *fixture = random_scene_create(7, 2000, NULL);
    geometry *shape = &fixture->shapes[1];
    tracked_scene second = scene_with(mesh_object(shape));
    tracked_scene former =
        scene_of((tracked_object[]){unit_sphere_at(0, 0, -3), mesh_object(shape)}, 2);
    ASSERT_OK(tracked_scene_remove(&former, 1));
    ASSERT_OK(fpk_scene_commit(former.scene));

    geometry_move(shape, 2, vec(0, 6, 0));
    ASSERT_OK(geometry_update(shape));
    ASSERT_HIT_AT(pick(&former, ray_down(0, 0, 0), NULL), 2);
    ASSERT_OK(fpk_scene_commit(fixture->world.scene));
    fpk_ray *rays = random_scene_rays(fixture, &random, 300);
    ASSERT_PASSES(audit_scene(&fixture->world, (ray_set){.rays = rays, .count = 300}));

    fpk_hit hit;
    ASSERT_STATUS(fpk_scene_pick(second.scene, rays, NULL, &hit), FPK_ERROR_NOT_COMMITTED);
    ASSERT_OK(fpk_scene_commit(second.scene));
    ASSERT(pick(&second, ray_down(0, 6, 9), NULL).found);
    tracked_scene_free(&second);
    ASSERT_OK(geometry_update(shape));
    free(rays);
    tracked_scene_free(&former);
    random_scene_free(fixture);
}

static void an_update_that_takes_an_object_past_the_limit_fails_commits_until_it_is_mended(void) {
    for (size_t remedy = 0; remedy < 3; remedy++) {
        geometry sheet = built_deformable(geometry_grid(1));
        const tracked_object plain = mesh_object(&sheet);
        const tracked_object vast = object_under(plain, matrix_scaling(vec(1e30F, 1e30F, 1)));
        tracked_scene world =
            scene_of((tracked_object[]){plain, object_at(vast, 0, 0, -5), plain}, 3);
        geometry_move(&sheet, 1e10F, vec(0, 0, 1));
        ASSERT_OK(geometry_update(&sheet));
        const fpk_ray ray = ray_down(7, 3, 4);
        for (size_t attempt = 0; attempt < 2; attempt++) {
            fpk_hit hit;
            ASSERT_STATUS(fpk_scene_commit(world.scene), FPK_ERROR_TOO_LARGE);
            ASSERT_STATUS(fpk_scene_pick(world.scene, &ray, NULL, &hit), FPK_ERROR_NOT_COMMITTED);
        }
        if (remedy == 0) {
            ASSERT_OK(tracked_scene_remove(&world, 1));
        } else if (remedy == 1) {
            ASSERT_OK(tracked_scene_set_transform(&world, 1, matrix_identity()));
        } else {
            geometry_move(&sheet, 1e-9F, vec(0, 0, 1));
            ASSERT_OK(geometry_update(&sheet));
        }
        ASSERT_OK(fpk_scene_commit(world.scene));
        ASSERT_HIT_AT(pick(&world, ray, NULL), 3);
        tracked_scene_free(&world);
        geometry_free(&sheet);
    }
}

static void a_mesh_for_each_of_many_objects(void) {
    enum { COUNT = 600 };
    rng random = {8};
    geometry *shapes = test_array(COUNT, sizeof *shapes);
    tracked_scene world = tracked_scene_create(NULL);
    for (size_t i = 0; i < COUNT; i++) {
        shapes[i] = built_deformable(geometry_grid(1));
        ASSERT_OK(
            tracked_scene_add(&world, object_at(mesh_object(&shapes[i]), 9 * (float)i, 0, 0)));
    }
    for (size_t frame = 0; frame < 300; frame++) {
        const size_t moved = rng_below(&random, world.count);
        const tracked_object object = world.objects[moved];
        geometry *shape = &shapes[object.geometry - shapes];
        geometry_move(shape, 1, vec(0, 5, 0));
        ASSERT_OK(geometry_update(shape));
        ASSERT_OK(tracked_scene_remove(&world, (moved + 1) % world.count));
        ASSERT_OK(fpk_scene_commit(world.scene));
        const fpk_ray ray = ray_down(object.transform.m[12], shape->vertices[0].y + 1, 2);
        ASSERT_HIT_AT(pick(&world, ray, NULL), 2);
    }
    for (size_t i = 0; i < COUNT; i++) {
        geometry_free(&shapes[i]);
    }
    tracked_scene_free(&world);
    free(shapes);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(frame_after_frame_at_every_size),
        TEST_CASE(triangles_that_start_collapsed_or_non_finite_come_to_life),
        TEST_CASE(vertices_that_start_in_one_place_may_part),
        TEST_CASE(jumps_in_scale),
        TEST_CASE(an_update_takes_any_stride_on_every_isa),
        TEST_CASE(strokes_cut_holes_and_fill_them),
        TEST_CASE(no_ray_slips_past_a_vertex_beside_a_hole),
        TEST_CASE(the_last_of_a_repeated_vertex_wins_at_any_stride),
        TEST_CASE(every_scene_sees_a_moved_vertex_after_its_commit),
        TEST_CASE(a_scrambled_mesh_is_rebuilt_however_large_its_ground),
        TEST_CASE(scaling_and_an_unused_nan_need_no_rebuild),
        TEST_CASE(the_scenes_that_use_a_mesh_follow_it_and_no_others_are_held_up),
        TEST_CASE(an_update_that_takes_an_object_past_the_limit_fails_commits_until_it_is_mended),
        TEST_CASE(a_mesh_for_each_of_many_objects),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
