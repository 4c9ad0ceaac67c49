/* Rays are checked against the camera_spec, never against the matrices made from it. */
#include "support/cameras.h"
#include "support/tracked_scene.h"
#include "support/vec.h"

#include <criterion/criterion.h>

#include <float.h>
#include <string.h>

/* At the origin, looking down, with 90 degrees on 100 by 100 pixels. */
static camera_spec plain_spec(float near_plane, float far_plane, fpk_depth_range depth_range) {
    return (camera_spec){.target = {0, 0, -1},
                         .half_height = 1,
                         .near_plane = near_plane,
                         .far_plane = far_plane,
                         .viewport = {0, 0, 100, 100},
                         .depth_range = depth_range};
}

static fpk_ray ray_at(const camera_spec *spec, float x, float y) {
    const fpk_camera camera = camera_from_spec(spec);
    fpk_ray ray;
    cr_assert(fpk_camera_ray(&camera, (fpk_vec2){x, y}, &ray) == FPK_OK);
    return ray;
}

static bool is_near(fpk_vec3 a, vec3l b, real tolerance) {
    return vec3l_distance(to_vec3l(a), b) <= tolerance;
}

static float picked_z(tracked_scene *world, const camera_spec *spec) {
    const fpk_ray ray = ray_at(spec, 50, 50);
    fpk_hit hit;
    cr_assert(fpk_scene_commit(world->scene) == FPK_OK);
    cr_assert(fpk_scene_pick(world->scene, &ray, NULL, &hit) == FPK_OK && hit.found);
    return hit.position.z;
}

Test(camera, an_infinite_far_plane_gives_an_endless_ray) {
    for (fpk_depth_range range = 0; range <= FPK_DEPTH_ONE_TO_MINUS_ONE; range++) {
        const camera_spec spec = plain_spec(0.5F, INFINITY, range);
        const fpk_ray ray = ray_at(&spec, 75, 50);
        cr_expect(is_near(ray.direction, (vec3l){0.447214, 0, -0.894427}, 1e-6));
        cr_expect(ray.t_max == INFINITY);
    }
}

Test(camera, reversed_z_picks_the_nearer_sphere) {
    tracked_scene world = tracked_scene_create(NULL);
    cr_assert(tracked_scene_add(&world, sphere_object(vec(0, 0, -9), 1)) == FPK_OK);
    cr_assert(tracked_scene_add(&world, sphere_object(vec(0, 0, -4), 1)) == FPK_OK);
    const camera_spec finite = plain_spec(0.5F, 100, FPK_DEPTH_ONE_TO_ZERO);
    const camera_spec endless = plain_spec(0.5F, INFINITY, FPK_DEPTH_ONE_TO_ZERO);
    cr_expect(picked_z(&world, &finite) == -3);
    cr_expect(picked_z(&world, &endless) == -3);
    tracked_scene_free(&world);
}

Test(camera, an_opengl_projection_with_near_and_far_swapped_reaches_the_far_plane) {
    tracked_scene world = tracked_scene_create(NULL);
    cr_assert(tracked_scene_add(&world, box_object(vec(-1, -1, -72), vec(1, 1, -70))) == FPK_OK);
    const camera_spec spec = plain_spec(0.1F, 100, FPK_DEPTH_ONE_TO_MINUS_ONE);
    const fpk_ray ray = ray_at(&spec, 50, 50);
    cr_expect(fabsf(ray.t_min - 0.1F) < 1e-6F && fabsf(ray.t_max - 100) < 0.01F);
    cr_expect(picked_z(&world, &spec) == -70);
    tracked_scene_free(&world);
}

Test(camera, the_near_plane_cuts_off_what_is_before_it) {
    tracked_scene world = tracked_scene_create(NULL);
    cr_assert(tracked_scene_add(&world, box_object(vec(-50, -50, -1), vec(50, 50, -1))) == FPK_OK);
    cr_assert(tracked_scene_add(&world, box_object(vec(-50, -50, -6), vec(50, 50, -6))) == FPK_OK);
    for (uint32_t i = 0; i < 6; i++) {
        camera_spec spec = plain_spec(2, 100, (fpk_depth_range)(i % 3));
        spec.orthographic = i >= 3;
        cr_expect(picked_z(&world, &spec) == -6);
    }
    tracked_scene_free(&world);
}

Test(camera, the_centre_of_an_offset_viewport_looks_straight_ahead) {
    camera_spec spec = plain_spec(0.5F, 100, FPK_DEPTH_ZERO_TO_ONE);
    spec.viewport = (fpk_rect){300, 100, 800, 600};
    const fpk_ray ray = ray_at(&spec, 700, 400);
    cr_expect(is_near(ray.direction, (vec3l){0, 0, -1}, 0));
    cr_expect(is_near(ray.origin, (vec3l){0, 0, 0}, 0));
}

/* The point at that depth under the cursor. */
static vec3l point_under(const camera_spec *spec, fpk_vec2 cursor, real depth) {
    const vec3l ahead = vec3l_unit(vec3l_sub(to_vec3l(spec->target), to_vec3l(spec->eye)));
    const vec3l side = vec3l_unit(vec3l_cross(ahead, to_vec3l(spec->up)));
    const vec3l up = vec3l_cross(side, ahead);
    const fpk_rect area = spec->viewport;
    const real x = 2 * ((real)cursor.x - area.x) / area.width - 1 - spec->shift.x;
    const real y = 1 - 2 * ((real)cursor.y - area.y) / area.height - spec->shift.y;
    const real size = spec->half_height * (spec->orthographic ? 1 : depth);
    const real width = size * area.width / area.height * (spec->left_handed ? -1 : 1);
    const vec3l center = vec3l_along(to_vec3l(spec->eye), ahead, depth);
    return vec3l_along(vec3l_along(center, side, x * width), up, y * size);
}

static void expect_ray_and_projection(const camera_spec *spec, fpk_vec2 cursor) {
    const fpk_ray ray = ray_at(spec, cursor.x, cursor.y);
    const vec3l start = point_under(spec, cursor, spec->near_plane);
    const vec3l further = point_under(spec, cursor, spec->near_plane + 10);
    cr_assert(is_near(ray.origin, spec->orthographic ? start : to_vec3l(spec->eye), 2e-4));
    cr_assert(is_near(ray.direction, vec3l_unit(vec3l_sub(further, start)), 1e-5));
    cr_assert(fabsl(vec3l_length(to_vec3l(ray.direction)) - 1) < 1e-7);
    cr_assert(is_near(vec_add(ray.origin, vec_scale(ray.direction, ray.t_min)), start, 2e-4));
    if (isinf(spec->far_plane)) {
        cr_assert(ray.t_max > 1e12F); /* the matrix may have kept a rounding error in place of 0 */
    } else {
        const real length =
            vec3l_distance(point_under(spec, cursor, spec->far_plane), to_vec3l(ray.origin));
        cr_assert(fabsl(ray.t_max - length) < 1e-4 * length);
    }
    const fpk_camera camera = camera_from_spec(spec);
    fpk_vec2 back;
    bool in_front = false;
    cr_assert(fpk_camera_project(&camera, to_vec3(further), &back, &in_front) == FPK_OK &&
              in_front);
    cr_assert(hypotf(back.x - cursor.x, back.y - cursor.y) < 0.02F);
}

Test(camera, every_convention_matches_its_description) {
    rng random = {1};
    for (int i = 0; i < 3000; i++) {
        const camera_spec spec = random_camera_spec(&random, 10, (fpk_rect){30, -20, 640, 360});
        const fpk_vec3 place = rng_point(&random, 700); /* mostly outside the viewport */
        expect_ray_and_projection(&spec, (fpk_vec2){place.x, place.y});
    }
}

Test(camera, directions_stay_exact_far_from_the_origin_and_with_a_tiny_near_plane) {
    camera_spec spec = plain_spec(1e-4F, 1e7F, FPK_DEPTH_MINUS_ONE_TO_ONE);
    const fpk_ray at_origin = ray_at(&spec, 12.25F, 81.5F);
    spec.eye = vec(4e6F, -3e6F, 1e6F);
    spec.target = vec(4e6F, -3e6F, 0);
    const fpk_ray far_out = ray_at(&spec, 12.25F, 81.5F);
    cr_expect(is_near(far_out.direction, to_vec3l(at_origin.direction), 0));
    cr_expect(is_near(far_out.origin, to_vec3l(spec.eye), 0));
    cr_expect(fabsf(far_out.t_min / at_origin.t_min - 1) < 1e-4F);
}

Test(camera, an_oblique_near_plane_starts_each_ray) {
    const camera_spec spec = plain_spec(1, INFINITY, FPK_DEPTH_ZERO_TO_ONE);
    fpk_camera camera = camera_from_spec(&spec);
    camera.projection[2] = -1; /* the plane x + z = -1 */
    const fpk_vec2 cursors[2] = {{75, 50}, {150, 50}};
    fpk_ray rays[2];
    cr_assert(fpk_camera_rays(&camera, cursors, 2, rays) == FPK_OK);
    cr_expect(is_near(vec_scale(rays[0].direction, rays[0].t_min), (vec3l){1, 0, -2}, 1e-6));
    cr_expect(rays[1].t_max < rays[1].t_min);
}

Test(camera, only_a_perspective_camera_has_points_behind_it) {
    camera_spec spec = plain_spec(1, 100, FPK_DEPTH_ZERO_TO_ONE);
    const fpk_vec3 points[] = {{0, 0, 0}, {0.5F, 0, 0}, {0.5F, 0, 3}};
    for (size_t i = 0; i < 2 * COUNT_OF(points); i++) {
        spec.orthographic = i % 2 == 1;
        const fpk_camera camera = camera_from_spec(&spec);
        fpk_vec2 cursor = {7, 7};
        bool in_front = !spec.orthographic;
        cr_assert(fpk_camera_project(&camera, points[i / 2], &cursor, &in_front) == FPK_OK);
        cr_expect(in_front == spec.orthographic);
        cr_expect(cursor.x == (in_front ? 50 + 50 * points[i / 2].x : 0));
    }
}

Test(camera, a_point_level_with_the_eye_gets_a_finite_cursor) {
    const camera_spec spec = plain_spec(1, 100, FPK_DEPTH_ZERO_TO_ONE);
    const fpk_camera camera = camera_from_spec(&spec);
    fpk_vec2 cursor;
    bool in_front = false;
    cr_assert(fpk_camera_project(&camera, vec(1e30F, 0, -1e-30F), &cursor, &in_front) == FPK_OK);
    cr_expect(in_front && cursor.x == FLT_MAX);
}

static void expect_refused(const fpk_camera *camera, fpk_status expected) {
    fpk_ray ray = ray_down(1, 2, 3);
    fpk_vec2 cursor = {1, 2};
    bool in_front = true;
    cr_expect(fpk_camera_ray(camera, cursor, &ray) == expected);
    cr_expect(is_near(ray.direction, (vec3l){0, 0, 0}, 0));
    cr_expect(fpk_camera_project(camera, vec(0, 0, -5), &cursor, &in_front) == expected);
    cr_expect(!in_front && cursor.x == 0 && cursor.y == 0);
}

Test(camera, a_number_that_is_not_finite_is_refused_wherever_it_is) {
    const camera_spec spec = plain_spec(1, 100, FPK_DEPTH_ZERO_TO_ONE);
    const float non_finite[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < offsetof(fpk_camera, depth_range) / sizeof(float); i++) {
        for (size_t which = 0; which < COUNT_OF(non_finite); which++) {
            fpk_camera camera = camera_from_spec(&spec);
            memcpy((char *)&camera + i * sizeof(float), &non_finite[which], sizeof(float));
            expect_refused(&camera, FPK_ERROR_INVALID_CAMERA);
        }
    }
}

Test(camera, common_mistakes_are_refused) {
    camera_spec spec = plain_spec(1, 100, FPK_DEPTH_ZERO_TO_ONE);
    spec.eye = vec(1, 2, 3);
    fpk_camera cameras[9];
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        cameras[i] = camera_from_spec(&spec);
    }
    cameras[0].viewport.width = 0;
    cameras[1].viewport.height = -100;
    cameras[2].depth_range = FPK_DEPTH_ONE_TO_ZERO; /* the matrix is not reversed */
    cameras[3].depth_range = (fpk_depth_range)4;
    cameras[4].projection[14] = 0; /* a near distance of 0 */
    memset(cameras[5].projection, 0, sizeof cameras[5].projection);
    memset(cameras[6].view, 0, 12 * sizeof(float));
    for (size_t i = 0; i < 16; i++) {
        cameras[7].view[i] = cameras[0].view[i % 4 * 4 + i / 4]; /* transposed */
    }
    for (size_t i = 0; i < 8; i++) {
        expect_refused(&cameras[i], FPK_ERROR_INVALID_CAMERA);
    }
    cameras[8].reserved[3] = 1;
    expect_refused(&cameras[8], FPK_ERROR_UNSUPPORTED);
    expect_refused(NULL, FPK_ERROR_INVALID_ARGUMENT);
}

Test(camera, reversed_z_must_be_declared) {
    const camera_spec spec = plain_spec(1, 100, FPK_DEPTH_ONE_TO_ZERO);
    fpk_camera camera = camera_from_spec(&spec);
    camera.depth_range = FPK_DEPTH_ZERO_TO_ONE;
    expect_refused(&camera, FPK_ERROR_INVALID_CAMERA);
    camera.depth_range = FPK_DEPTH_MINUS_ONE_TO_ONE;
    expect_refused(&camera, FPK_ERROR_INVALID_CAMERA);
}

Test(camera, a_projection_from_one_to_minus_one_ends_where_its_depth_is_zero) {
    const camera_spec spec = plain_spec(1, 100, FPK_DEPTH_MINUS_ONE_TO_ONE);
    fpk_camera camera = camera_from_spec(&spec);
    camera.projection[10] *= -1;
    camera.projection[14] *= -1;
    camera.depth_range = FPK_DEPTH_ONE_TO_ZERO;
    fpk_ray ray;
    cr_assert(fpk_camera_ray(&camera, (fpk_vec2){50, 50}, &ray) == FPK_OK);
    cr_expect(fabsf(ray.t_min - 1) < 1e-5F && fabsf(ray.t_max - 200.0F / 101) < 1e-5F);
}

Test(camera, a_batch_skips_bad_cursors_and_serves_the_rest) {
    const camera_spec spec = plain_spec(1, 100, FPK_DEPTH_ZERO_TO_ONE);
    const fpk_camera camera = camera_from_spec(&spec);
    const fpk_vec2 cursors[] = {{NAN, 1}, {3, 4}, {1, INFINITY}};
    fpk_ray rays[3];
    cr_expect(fpk_camera_rays(&camera, cursors, 3, rays) == FPK_ERROR_INVALID_ARGUMENT);
    const fpk_ray single = ray_at(&spec, 3, 4);
    cr_expect(memcmp(&rays[1], &single, sizeof single) == 0);
    cr_expect(is_near(vec_add(rays[0].direction, rays[2].direction), (vec3l){0, 0, 0}, 0));
    cr_expect(fpk_camera_rays(&camera, NULL, 0, NULL) == FPK_OK);
    cr_expect(fpk_camera_rays(&camera, NULL, 1, rays) == FPK_ERROR_INVALID_ARGUMENT);
    cr_expect(fpk_camera_rays(&camera, cursors, (size_t)FPK_MAX_BATCH + 1, rays) ==
              FPK_ERROR_TOO_LARGE);
    fpk_vec2 cursor;
    bool in_front = false;
    cr_expect(fpk_camera_project(&camera, vec(0, NAN, 0), &cursor, &in_front) ==
              FPK_ERROR_INVALID_ARGUMENT);
    cr_expect(fpk_camera_project(&camera, vec(0, 0, 0), NULL, &in_front) ==
              FPK_ERROR_INVALID_ARGUMENT);
}
