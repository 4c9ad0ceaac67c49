#include "support/cameras.h"
#include "support/vec.h"
#include "support/vec3l.h"

#include <criterion/criterion.h>
#include <fastpick/gizmo.h>

static bool meets(fpk_ray ray, fpk_plane plane, fpk_vec3 *point) {
    bool found = false;
    cr_assert(fpk_ray_meet_plane(&ray, plane, point, &found) == FPK_OK);
    cr_assert(found || vec3l_length(to_vec3l(*point)) == 0);
    return found;
}

static bool nears(fpk_ray ray, fpk_vec3 origin, fpk_vec3 direction, float *along) {
    bool found = false;
    cr_assert(fpk_ray_nearest_on_axis(&ray, origin, direction, along, &found) == FPK_OK);
    cr_assert(found || *along == 0);
    return found;
}

Test(gizmo, a_ray_meets_a_plane_from_either_side_within_its_range) {
    fpk_vec3 point;
    fpk_ray ray = ray_down(1, 2, 5);
    cr_expect(meets(ray, (fpk_plane){{0, 0, 4}, -8}, &point) && point.y == 2 && point.z == 2);
    cr_expect(meets(ray, (fpk_plane){{0, 0, -1}, 2}, &point) && point.x == 1 && point.z == 2);
    cr_expect(!meets(ray, (fpk_plane){{0, 0, 1}, -6}, &point), "behind");
    cr_expect(!meets(ray, (fpk_plane){{1, 0, 0}, 0}, &point), "parallel");
    cr_expect(!meets(ray, (fpk_plane){{1, 0, 0}, -1}, &point), "in the plane");
    ray.t_min = ray.t_max = 3;
    cr_expect(meets(ray, (fpk_plane){{0, 0, 1}, -2}, &point));
    cr_expect(!meets(ray, (fpk_plane){{0, 0, 1}, -2.5F}, &point));
    cr_expect(!meets(ray, (fpk_plane){{0, 0, 1}, -1.5F}, &point));
    cr_expect(!meets(fpk_ray_make(vec(0, 0, 1e30F), vec(1, 0, -1e-30F)), (fpk_plane){{0, 0, 1}, 0},
                     &point),
              "further than a float can say");
}

Test(gizmo, a_drag_on_the_ground_stays_exactly_on_it) {
    rng random = {2};
    for (int i = 0; i < 1000; i++) {
        const fpk_vec3 eye = vec_add(rng_point(&random, 50), vec(0, 60, 0));
        const fpk_vec3 place = rng_point(&random, 50);
        const fpk_vec3 target = vec(place.x, 0, place.z);
        fpk_vec3 point;
        cr_assert(meets(ray_towards(eye, target), (fpk_plane){{0, 1, 0}, 0}, &point));
        cr_assert(point.y == 0 && vec3l_distance(to_vec3l(point), to_vec3l(target)) < 1e-4);
    }
}

Test(gizmo, the_nearest_point_of_an_axis_is_where_the_ray_passes_it) {
    rng random = {3};
    for (int i = 0; i < 1000; i++) {
        const vec3l origin = to_vec3l(rng_point(&random, 10));
        const vec3l axis = to_vec3l(vec_scale(rng_direction(&random), 3));
        const vec3l view_direction = to_vec3l(rng_direction(&random));
        const vec3l across = vec3l_cross(axis, view_direction);
        const float expected = rng_range(&random, -5, 5);
        const vec3l passing =
            vec3l_along(vec3l_along(origin, axis, expected), across, rng_range(&random, -1, 1));
        const fpk_vec3 eye = to_vec3(vec3l_along(passing, view_direction, -20));
        float along = 0;
        cr_assert(nears(fpk_ray_make(eye, to_vec3(view_direction)), to_vec3(origin), to_vec3(axis),
                        &along));
        cr_assert(fabsf(along - expected) * vec3l_length(across) < 1e-4);
        cr_assert(!nears(fpk_ray_make(eye, to_vec3(vec3l_scale(view_direction, -1))),
                         to_vec3(origin), to_vec3(axis), &along));
        cr_assert(!nears(fpk_ray_make(eye, to_vec3(vec3l_unit(axis))), to_vec3(origin),
                         to_vec3(axis), &along));
    }
}

Test(gizmo, bad_input_gets_the_status_that_names_it) {
    const fpk_ray good = ray_down(0, 0, 1);
    const fpk_ray bad = ray_down(NAN, 0, 1);
    const fpk_plane ground = {{0, 0, 1}, 0};
    const fpk_vec3 zero = {0, 0, 0};
    const fpk_vec3 x = {1, 0, 0};
    fpk_vec3 point;
    float along = 0;
    bool found = true;
    cr_expect(fpk_ray_meet_plane(&bad, ground, &point, &found) == FPK_ERROR_INVALID_RAY && !found);
    cr_expect(fpk_ray_nearest_on_axis(&bad, zero, x, &along, &found) == FPK_ERROR_INVALID_RAY);
    const fpk_status statuses[] = {
        fpk_ray_meet_plane(NULL, ground, &point, &found),
        fpk_ray_meet_plane(&good, ground, NULL, &found),
        fpk_ray_meet_plane(&good, (fpk_plane){zero, 1}, &point, &found),
        fpk_ray_meet_plane(&good, (fpk_plane){x, NAN}, &point, &found),
        fpk_ray_nearest_on_axis(NULL, zero, x, &along, &found),
        fpk_ray_nearest_on_axis(&good, zero, x, &along, NULL),
        fpk_ray_nearest_on_axis(&good, zero, zero, &along, &found),
        fpk_ray_nearest_on_axis(&good, vec(INFINITY, 0, 0), x, &along, &found)};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        cr_expect(statuses[i] == FPK_ERROR_INVALID_ARGUMENT, "call %zu", i);
    }
}

static bool drags(const fpk_camera *camera, fpk_vec2 cursor, fpk_vec3 origin, fpk_vec3 direction,
                  float *along) {
    bool found = false;
    cr_assert(fpk_camera_nearest_on_axis(camera, cursor, origin, direction, along, &found) ==
              FPK_OK);
    cr_assert(found || *along == 0);
    return found;
}

static fpk_camera camera_at(fpk_vec3 eye, bool orthographic) {
    return camera_from_spec(&(camera_spec){.eye = eye,
                                           .half_height = 0.6F,
                                           .near_plane = 0.1F,
                                           .far_plane = 1000,
                                           .viewport = {0, 0, 1280, 720},
                                           .orthographic = orthographic});
}

/* The -z axis is drawn straight up from the middle, and vanishes 200 pixels above it. */
Test(gizmo, an_arrow_that_is_dragged_away_only_recedes) {
    const fpk_camera camera = camera_at(vec(0, 2, 6), false);
    float last = -INFINITY;
    for (int y = 700; y > 0; y--) {
        float along = 0;
        const fpk_vec2 cursor = {660, (float)y + 0.5F};
        const bool found = drags(&camera, cursor, vec(0, 0, 0), vec(0, 0, -1), &along);
        cr_assert(found == (y >= 160) && (!found || along > last), "at %d", y);
        last = found ? along : last;
    }
    cr_expect(last > 1000);
}

Test(gizmo, a_cursor_beside_the_drawn_axis_gives_the_point_that_is_drawn_nearest) {
    rng random = {4};
    int checked = 0;
    for (int i = 0; i < 1000; i++) {
        const camera_spec spec = random_camera_spec(&random, 10, (fpk_rect){5, 9, 800, 600});
        const fpk_camera camera = camera_from_spec(&spec);
        const fpk_vec3 point = vec_add(spec.target, rng_point(&random, 1));
        const fpk_vec3 axis = vec_scale(rng_direction(&random), 0.5F);
        const float expected = rng_range(&random, -40, 40); /* the origin may be behind the eye */
        fpk_vec2 at;
        fpk_vec2 next;
        bool in_front = false;
        cr_assert(fpk_camera_project(&camera, point, &at, &in_front) == FPK_OK);
        cr_assert(fpk_camera_project(&camera, vec_add(point, axis), &next, &in_front) == FPK_OK);
        const float length = hypotf(next.x - at.x, next.y - at.y);
        if (in_front && length > 5) {
            const float aside = rng_range(&random, -50, 50) / length;
            const fpk_vec2 cursor = {at.x + aside * (at.y - next.y),
                                     at.y + aside * (next.x - at.x)};
            float along = 0;
            cr_assert(
                drags(&camera, cursor, vec_sub(point, vec_scale(axis, expected)), axis, &along));
            cr_assert(fabsf(along - expected) < 2e-3F, "%g, not %g", along, expected);
            checked++;
        }
    }
    cr_expect(checked > 700);
}

Test(gizmo, an_axis_that_is_seen_end_on_or_is_behind_the_eye_is_not_found) {
    float along = 0;
    const fpk_vec3 eye = vec(1.1F, 2.2F, 3.3F);
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        const fpk_camera camera = camera_at(eye, orthographic);
        cr_expect(!drags(&camera, (fpk_vec2){700, 300}, vec(0, 0, 0), eye, &along));
        cr_expect(!drags(&camera, (fpk_vec2){600, 400}, vec(0, 0, 0), eye, &along));
    }
    const fpk_camera camera = camera_at(vec(0, 0, 5), false);
    cr_expect(!drags(&camera, (fpk_vec2){700, 300}, vec(0, 1, 9), vec(1, 0, 0), &along));
}

Test(gizmo, a_drag_on_the_screen_refuses_bad_input) {
    const fpk_camera camera = camera_at(vec(0, 0, 5), false);
    const fpk_vec2 cursor = {1, 2};
    const fpk_vec3 x = {1, 0, 0};
    float along = 1;
    bool found = true;
    cr_expect(fpk_camera_nearest_on_axis(&(fpk_camera){0}, cursor, x, x, &along, &found) ==
              FPK_ERROR_INVALID_CAMERA);
    cr_expect(along == 0 && !found);
    const fpk_status statuses[] = {
        fpk_camera_nearest_on_axis(NULL, cursor, x, x, &along, &found),
        fpk_camera_nearest_on_axis(&camera, (fpk_vec2){NAN, 0}, x, x, &along, &found),
        fpk_camera_nearest_on_axis(&camera, cursor, vec(INFINITY, 0, 0), x, &along, &found),
        fpk_camera_nearest_on_axis(&camera, cursor, x, vec(0, 0, 0), &along, &found),
        fpk_camera_nearest_on_axis(&camera, cursor, x, x, NULL, &found),
        fpk_camera_nearest_on_axis(&camera, cursor, x, x, &along, NULL)};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        cr_expect_eq(statuses[i], FPK_ERROR_INVALID_ARGUMENT);
    }
}
