/* Each shape under each kind of transform, and scenes of them. */
#include "support/expect.h"
#include "support/runner.h"
#include "support/workload.h"

static void audit_object(rng *random, tracked_object object, float extent) {
    tracked_scene world = scene_with(object);
    fpk_ray *rays = rng_rays(random, 48, extent);
    for (size_t i = 0; i < 48; i++) {
        rays[i].origin = vec_add(rays[i].origin, matrix_position(&object.transform));
    }
    filter some;
    random_filter(random, NULL, extent, &some);
    ASSERT_PASSES(audit_scene(&world, (ray_set){rays, 32, NULL, 0}));
    ASSERT_PASSES(audit_scene(&world, (ray_set){rays + 32, 16, &some.query, 0}));
    free(rays);
    tracked_scene_free(&world);
}

static void every_shape_under_every_kind_of_transform_at_any_scale(void) {
    rng random = {1};
    random_scene *fixture = random_scene_create(1, 0, NULL);
    for (int i = 0; i < (int)reduced(1300); i++) {
        const float scale = powf(10, (float)(i % 13 * 5 - 30));
        tracked_object object =
            random_object(&random, fixture->shapes, RANDOM_SCENE_MESHES, i % 3 ? 1 : 1e4F);
        object.transform = matrix_then(object.transform, matrix_scaling(vec(scale, scale, scale)));
        audit_object(&random, object, scale);
    }
    random_scene_free(fixture);
}

static void thin_and_nearly_flat_transforms(void) {
    const float thicknesses[] = {1e-2F, 1e-4F, 1e-6F, 1e-12F, 1e-30F, 0};
    rng random = {2};
    random_scene *fixture = random_scene_create(2, 0, NULL);
    for (size_t i = 0; i < reduced(600); i++) {
        /* A turn before the squash leaves rounding to decide the determinant's sign. */
        const matrix before = i / 6 % 2 ? random_rotation(&random) : matrix_identity();
        const matrix after = i / 12 % 2 ? random_rotation(&random) : matrix_identity();
        const matrix squash = matrix_scaling(vec(1, thicknesses[i % 6], 1));
        const tracked_object object =
            random_object(&random, fixture->shapes, RANDOM_SCENE_MESHES, 1);
        audit_object(&random, object_under(object, matrix_then(matrix_then(before, squash), after)),
                     1);
    }
    random_scene_free(fixture);
}

static void one_axis_scaled_to_almost_nothing_or_almost_everything(void) {
    const float factors[] = {1e-43F, 1e-20F, 1e-12F, 1e-8F, 1e8F};
    rng random = {8};
    random_scene *fixture = random_scene_create(8, 0, NULL);
    for (size_t i = 0; i < reduced(200); i++) {
        const matrix scaling = matrix_scaling(vec(1, factors[i % COUNT_OF(factors)], 1));
        const tracked_object object =
            random_object(&random, fixture->shapes, RANDOM_SCENE_MESHES, 1);
        audit_object(&random, object_under(object, matrix_then(scaling, object.transform)), 1);
    }
    random_scene_free(fixture);
}

static void a_box_with_no_area_is_never_hit(void) {
    const fpk_vec3 far_corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(far_corners); i++) {
        tracked_object box = centered_box();
        box.desc.box = (fpk_box){{0, 0, 0}, far_corners[i]};
        const fpk_hit hit = pick_object(box, ray_down(0, 0, 3), NULL);
        ASSERT_PASSES(i < 3 ? check_miss(hit) : check_hit_at(hit, 3));
    }
}

static void a_vast_thin_ground_keeps_its_thickness(void) {
    for (int power = 3; power <= 30; power += 3) {
        const float width = powf(10, (float)power);
        const tracked_object ground =
            object_under(centered_box(), matrix_scaling(vec(width, width, 0.5F)));
        ASSERT_HIT_AT(pick_object(ground, ray_down(7, -3, 2), NULL), 1.5F);
    }
}

static void small_shapes_seen_from_afar(void) {
    rng random = {3};
    random_scene *fixture = random_scene_create(3, 0, NULL);
    size_t hits = 0;
    for (int i = 0; i < 800; i++) {
        const tracked_object object =
            random_object(&random, fixture->shapes, RANDOM_SCENE_MESHES, 0);
        const fpk_vec3 eye = vec_scale(rng_direction(&random), powf(10, (float)(i % 8)));
        hits += pick_object(object, ray_towards(eye, rng_point(&random, 0.5F)), NULL).found;
    }
    ASSERT(hits > 300);
    random_scene_free(fixture);
}

static void a_box_names_its_faces(void) {
    const fpk_vec3 normals[] = {{-1, 0, 0}, {1, 0, 0},  {0, -1, 0},
                                {0, 1, 0},  {0, 0, -1}, {0, 0, 1}};
    for (uint32_t face = 0; face < 6; face++) {
        const fpk_vec3 outside = vec_scale(normals[face], 4);
        const fpk_hit front = pick_object(centered_box(), ray_towards(outside, vec(0, 0, 0)), NULL);
        const fpk_hit back = pick_object(centered_box(), ray_towards(vec(0, 0, 0), outside), NULL);
        ASSERT(front.primitive == face && front.front_face);
        ASSERT(back.primitive == face && !back.front_face);
        ASSERT_NEAR(front.normal, normals[face]);
        ASSERT_NEAR(back.normal, normals[face]);
    }
}

static void a_capsule_along_its_axis_and_on_its_seam(void) {
    const tracked_object upright = capsule_object(vec(0, 0, -2), vec(0, 0, 2), 5);
    ASSERT_HIT_AT(pick_object(upright, ray_down(0, 0, 10), NULL), 3);
    ASSERT_HIT_AT(pick_object(upright, ray_down(3, 0, 10), NULL), 4);
    ASSERT_HIT_AT(pick_object(upright, ray_down(3, 0, 0), NULL), 6);
    ASSERT_MISS(pick_object(upright, ray_down(5.001F, 0, 10), NULL));
    ASSERT_HIT_AT(pick_object(upright, fpk_ray_make(vec(9, 0, 2), vec(-1, 0, 0)), NULL), 4);
    const tracked_object ball = capsule_object(vec(0, 0, 1), vec(0, 0, 1), 5);
    ASSERT_HIT_AT(pick_object(ball, ray_down(3, 0, 10), NULL), 5);
}

static void capsules_that_are_long_and_thin_or_nearly_round(void) {
    rng random = {4};
    for (int i = 0; i < (int)reduced(300); i++) {
        const fpk_vec3 end = vec_scale(rng_direction(&random), powf(10, (float)(i % 15 - 9)));
        const tracked_object capsule = capsule_object(vec_scale(end, -1), end, 0.7F);
        audit_object(&random, capsule, 1);
        const fpk_vec3 start = vec_add(vec_scale(end, -2), rng_point(&random, 0.3F));
        ASSERT(pick_object(capsule, fpk_ray_make(start, end), NULL).found);
    }
}

static void a_range_closed_on_the_hit_keeps_it(void) {
    rng random = {5};
    random_scene *fixture = random_scene_create(5, 300, NULL);
    fpk_ray *rays = random_scene_rays(fixture, &random, 300);
    size_t found = 0;
    for (size_t i = 0; i < 300; i++) {
        const fpk_hit hit = pick(&fixture->world, rays[i], NULL);
        if (hit.found) {
            found++;
            rays[i].t_min = rays[i].t_max = hit.t;
            const fpk_hit again = pick(&fixture->world, rays[i], NULL);
            ASSERT_MSG(same_hit(&hit, &again), "ray %zu", i);
        }
    }
    ASSERT(found > 100);
    free(rays);
    random_scene_free(fixture);
}

static void a_range_may_start_or_end_at_negative_zero(void) {
    rng random = {9};
    random_scene *fixture = random_scene_create(9, 300, NULL);
    fpk_ray *rays = rng_rays(&random, 192, 1);
    for (size_t i = 0; i < 192; i++) {
        if (i < 64) {
            rays[i] = fpk_ray_make(vec(0, 0, 0), vec_add(vec(1, 1, 1), rng_point(&random, 0.01F)));
        }
        rays[i].t_min = -0.0F;
    }
    const ray_set all = {.rays = rays, .count = 192};
    ASSERT_PASSES(audit_mesh(&fixture->shapes[1], all));
    ASSERT_PASSES(audit_scene(&fixture->world, all));
    const fpk_ray touching = {{0.25F, 0.25F, 0}, -0.0F, {0, 0, -1}, -0.0F};
    ASSERT_HIT_AT(pick_mesh(&fixture->shapes[3], touching, NULL), 0);
    ASSERT_HIT_AT(pick_object(mesh_object(&fixture->shapes[3]), touching, NULL), 0);
    free(rays);
    random_scene_free(fixture);
}

static void scenes_of_every_size(void) {
    const size_t sizes[] = {1, 2, 7, 8, 9, 63, 65, 255, 257, 513, 1100, 5000, 40000};
    rng random = {6};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        random_scene *fixture = random_scene_create(i, sizes[i], NULL);
        fpk_ray *rays = random_scene_rays(fixture, &random, 300);
        const ray_set all = {rays, 300, NULL, workload_divisor() * (1 + sizes[i] / 2000)};
        ASSERT_PASSES(audit_scene(&fixture->world, all));
        ASSERT(sizes[i] < 7 || count_scene_hits(&fixture->world, all) > 30);
        free(rays);
        random_scene_free(fixture);
    }
}

static void a_detailed_scene_on_a_huge_ground_far_from_the_origin(void) {
    rng random = {7};
    random_scene *fixture = random_scene_create(7, 1500, NULL);
    const fpk_vec3 offset = {3e5F, -2e4F, 7e5F};
    for (size_t i = 0; i < fixture->world.count; i++) {
        const matrix old = fixture->world.objects[i].transform;
        ASSERT_OK(tracked_scene_set_transform(&fixture->world, i,
                                              matrix_then(old, matrix_translation(offset))));
    }
    const tracked_object ground =
        object_under(mesh_object(&fixture->shapes[3]), matrix_scaling(vec(1e9F, 1e9F, 1e9F)));
    ASSERT_OK(tracked_scene_add(&fixture->world, object_at(ground, 0, 0, offset.z)));
    ASSERT_OK(fpk_scene_commit(fixture->world.scene));
    fpk_ray *rays = rng_rays(&random, 400, fixture->extent);
    for (size_t i = 0; i < 400; i++) {
        rays[i].origin = vec_add(rays[i].origin, offset);
    }
    ASSERT_PASSES(audit_scene(&fixture->world, (ray_set){.rays = rays, .count = 400}));
    free(rays);
    random_scene_free(fixture);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(every_shape_under_every_kind_of_transform_at_any_scale),
        TEST_CASE(thin_and_nearly_flat_transforms),
        TEST_CASE(one_axis_scaled_to_almost_nothing_or_almost_everything),
        TEST_CASE(a_box_with_no_area_is_never_hit),
        TEST_CASE(a_vast_thin_ground_keeps_its_thickness),
        TEST_CASE(small_shapes_seen_from_afar),
        TEST_CASE(a_box_names_its_faces),
        TEST_CASE(a_capsule_along_its_axis_and_on_its_seam),
        TEST_CASE(capsules_that_are_long_and_thin_or_nearly_round),
        TEST_CASE(a_range_closed_on_the_hit_keeps_it),
        TEST_CASE(a_range_may_start_or_end_at_negative_zero),
        TEST_CASE(scenes_of_every_size),
        TEST_CASE(a_detailed_scene_on_a_huge_ground_far_from_the_origin),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
