/* Clicks and snaps with locked layers, and with x_ray. */
#include "pixel_scene.h"

enum { LOCKED_LAYER = 3 };

static fpk_object add_locked_wall(pixel_scene *scene, fpk_rect pixels, float depth) {
    const fpk_object wall = add_quad(scene, pixels, depth);
    tracked_object locked = last_object(scene);
    locked.desc.layer = LOCKED_LAYER;
    replace_object(scene, locked);
    scene->query.blocking_layers = 1U << LOCKED_LAYER;
    return wall;
}

Test(locks, a_cable_before_a_locked_wall_is_found_and_the_crate_behind_it_is_not) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_locked_wall(&scene, (fpk_rect){5, 5, 90, 90}, 12);
        const fpk_object crate = add_object(&scene, box_object(vec(-6, -6, -25), vec(6, 6, -15)));
        const fpk_object cable =
            add_object(&scene, capsule_object(vec(0, -8, -10), vec(0, 8, -10), 0.1F));
        EXPECT(&scene, clicked(&scene, 52.5F, 50, 4).object == cable);
        EXPECT(&scene, snap(&scene, 52.5F, 50, 4, ANY_SNAP).hit.object == cable);
        EXPECT(&scene, !clicked(&scene, 58, 50, 4).found);
        EXPECT(&scene, !snap(&scene, 58, 50, 4, ANY_SNAP).hit.found);
        EXPECT(&scene, !snap(&scene, 6, 6, 4, ANY_SNAP).hit.found);
        scene.query.x_ray = true;
        EXPECT(&scene, clicked(&scene, 58, 50, 4).object == crate);
        EXPECT(&scene, !clicked(&scene, 6, 6, 4).found);
    }
}

Test(locks, a_surface_that_runs_under_a_locked_one_is_found_where_it_comes_out) {
    for (int round = 0; round < 2; round++) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            add_locked_wall(&scene, (fpk_rect){5, 5, 45, 90}, 10);
            const fpk_object behind =
                add_object(&scene, round ? sphere_object(vec(0, 0, -30), 15)
                                         : box_object(vec(-9, -9, -25), vec(9, 9, -15)));
            const fpk_hit hit = clicked(&scene, 47, 50.5F, 4);
            EXPECT(&scene, hit.object == behind &&
                               is_at(hit, point_at(&scene, 50.5F, 50.5F, -hit.position.z)));
            EXPECT(&scene, !clicked(&scene, 45, 50.5F, 4).found);
            EXPECT(&scene, clicked(&scene, 25, 50.5F, 32).object == behind);
        }
    }
}

static bool accept_the_right_half(void *context, const fpk_hit *hit, size_t ray) {
    (void)ray;
    return hit->user_data != 'a' || hit->position.x * point_at(context, 90, 50, 10).x > 0;
}

Test(locks, a_locked_surface_hides_only_where_the_callback_keeps_it) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_locked_wall(&scene, (fpk_rect){5, 5, 90, 90}, 10);
        const fpk_object wire =
            add_line(&scene, point_at(&scene, 10, 50, 20), point_at(&scene, 90, 50, 20));
        scene.query.accept = accept_the_right_half;
        scene.query.context = &scene;
        EXPECT(&scene,
               clicked(&scene, 30, 52, 4).object == wire && !clicked(&scene, 70, 52, 4).found);
    }
}

Test(locks, x_ray_snaps_to_a_back_corner_and_prefers_a_front_one_in_the_same_place) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){5, 5, 90, 90}, 5);
        add_object(&scene, box_object(vec(0, 0, -20), vec(4, 4, -10)));
        EXPECT(&scene, !snap(&scene, 51, 51, 4, FPK_SNAP_VERTEX).hit.found);
        scene.query.x_ray = true;
        EXPECT(&scene, is_at(snap(&scene, 51, 51, 4, FPK_SNAP_VERTEX).hit, vec(0, 0, -10)));
        fpk_vec2 back;
        bool in_front = false;
        require_ok(fpk_camera_project(&scene.camera, vec(4, 4, -20), &back, &in_front));
        EXPECT(&scene, scene.spec.orthographic ||
                           is_at(snap(&scene, back.x + 1, back.y + 1, 4, FPK_SNAP_VERTEX).hit,
                                 vec(4, 4, -20)));
    }
}
