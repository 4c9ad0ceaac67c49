/* Forgiving clicks, on scenes whose answers can be read off. */
#include "pixel_scene.h"

#include "support/oracle.h"

Test(clicks, a_line_gives_its_point_nearest_the_cursor) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_vec3 ends[] = {point_at(&scene, 0, 0, 5), point_at(&scene, 5, 0, 5),
                                 point_at(&scene, 20, 40, 10), point_at(&scene, 80, 40, 30)};
        const fpk_object wires =
            add_mesh(&scene, geometry_from(ends, 4, FPK_LINES), matrix_identity());
        const fpk_hit hit = clicked(&scene, 50, 44, 5);
        /* Halfway across the screen is a quarter of the way along it, in perspective. */
        const float u = scene.spec.orthographic ? 0.5F : 0.25F;
        const fpk_vec3 point = point_at(&scene, 50, 40, 10 + 20 * u);
        EXPECT(&scene, hit.object == wires && hit.user_data == 'a' && hit.primitive == 1);
        EXPECT(&scene, is_at(hit, point) && fabsf(hit.u - u) < 1e-6F);

        fpk_ray ray;
        require_ok(fpk_camera_ray(&scene.camera, (fpk_vec2){50, 40}, &ray));
        EXPECT(&scene, is_at(hit, vec_add(ray.origin, vec_scale(ray.direction, hit.t))));
        EXPECT(&scene, vec3l_length(to_vec3l(vec_add(hit.normal, ray.direction))) < 1e-6L);
        EXPECT(&scene, clicked(&scene, 17, 40, 5).u == 0 && clicked(&scene, 83, 40, 5).u == 1);
    }
}

/* Each of these has its nearest point in the middle of the screen, for a cursor above it. */
static void add_target(pixel_scene *scene, int sort, float scale, float depth) {
    const float size = fabsf(point_at(scene, 60, 50, depth).x) / scale;
    const matrix transform =
        matrix_placed(matrix_scaling(vec(scale, scale, scale)), vec(0, 0, -depth));
    const fpk_vec3 corners[] = {{0, 0, 0}, {-size, -size, 0}, {size, -size, 0}};
    const fpk_topology topologies[] = {FPK_POINTS, FPK_LINES, FPK_TRIANGLES};
    const tracked_object shapes[] = {box_object(corners[1], vec(size, 0, 0)),
                                     sphere_object(vec(0, -size, 0), size),
                                     capsule_object(corners[1], corners[2], size)};
    if (sort < 3) {
        add_mesh(scene, geometry_from(corners, (size_t)sort + 1, topologies[sort]), transform);
    } else {
        add_object(scene, object_under(shapes[sort - 3], transform));
    }
}

Test(clicks, the_radius_is_in_pixels_whatever_the_zoom_the_depth_and_the_scale) {
    const float zooms[] = {1, 1e-3F, 2}, scales[] = {1, 1e-6F, 1e6F}, depths[] = {5, 15, 60};
    for (int sort = 0; sort < 6; sort++) {
        for (size_t i = 0; i < 27; i++) {
            for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
                scene.spec.half_height *= zooms[i % 3];
                pixel_scene_update_camera(&scene);
                add_target(&scene, sort, scales[i / 3 % 3], depths[i / 9]);
                EXPECT(&scene, clicked(&scene, 50, 42.01F, 8).found);
                EXPECT(&scene, !clicked(&scene, 50, 41.99F, 8).found);
            }
        }
    }
}

Test(clicks, a_sphere_far_smaller_than_a_pixel_is_found) {
    for (int power = -2; power >= -20; power -= 3) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            add_object(&scene, sphere_object(vec(0, 0, -10), powf(10, (float)power)));
            scene.query.cull_back_faces = power % 2 != 0;
            const fpk_hit hit = clicked(&scene, 53, 54, 5.01F);
            EXPECT(&scene, hit.found && fabsf(hit.position.z + 10) <= 0.011F);
            EXPECT(&scene, !clicked(&scene, 53, 54, 4.9F).found);
        }
    }
}

Test(clicks, the_pick_area_is_a_circle_even_under_a_stretching_transform) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const matrix stretch = matrix_placed(matrix_scaling(vec(1000, 0.001F, -1)), vec(0, 0, -10));
        add_mesh(&scene, geometry_from(&(fpk_vec3){0, 0, 0}, 1, FPK_POINTS), stretch);
        EXPECT(&scene,
               clicked(&scene, 53, 54, 5.01F).found && !clicked(&scene, 53, 54, 4.99F).found);
        EXPECT(&scene,
               clicked(&scene, 45, 50, 5.01F).found && !clicked(&scene, 45, 50, 4.99F).found);
    }
}

Test(clicks, a_wire_on_a_face_is_found_and_one_behind_it_is_not) {
    rng random = {1};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        /* A face at any slant, so that the wire is on it only to the rounding of its ends. */
        const fpk_vec3 a = point_at(&scene, 5, 5, rng_range(&random, 3, 60));
        const fpk_vec3 b = point_at(&scene, 95, 10, rng_range(&random, 3, 60));
        const fpk_vec3 c = point_at(&scene, 50, 95, rng_range(&random, 3, 60));
        const fpk_object face = add_triangle(&scene, a, b, c);
        const fpk_vec3 from = vec_scale(vec_add(a, b), 0.5F);
        const fpk_object wire = add_line(&scene, from, c);
        fpk_vec2 cursors[16];
        for (size_t i = 0; i < COUNT_OF(cursors); i++) {
            const fpk_vec3 point =
                vec_add(from, vec_scale(vec_sub(c, from), rng_range(&random, 0.3F, 0.7F)));
            bool in_front = false;
            require_ok(fpk_camera_project(&scene.camera, point, &cursors[i], &in_front));
            const fpk_hit hit = clicked(&scene, cursors[i].x, cursors[i].y, 0.5F);
            EXPECT(&scene, hit.object == wire);
        }
        const matrix back = scene.spec.orthographic ? matrix_translation(vec(0, 0, -0.02F))
                                                    : matrix_scaling(vec(1.002F, 1.002F, 1.002F));
        replace_object(&scene, object_under(last_object(&scene), back));
        for (size_t i = 0; i < COUNT_OF(cursors); i++) {
            EXPECT(&scene, clicked(&scene, cursors[i].x, cursors[i].y, 0.5F).object == face);
        }
    }
}

/* Looks at the origin from a random side of +z, with the near and far planes `range` from it. */
static void look_through_range(pixel_scene *scene, rng *random, float range) {
    scene->spec.orthographic = true;
    scene->spec.half_height = 1;
    scene->spec.eye = vec(rng_range(random, -1, 1), rng_range(random, -1, 1), 1);
    scene->spec.target = vec(0, 0, 0);
    scene->spec.near_plane = -range;
    scene->spec.far_plane = range;
    pixel_scene_update_camera(scene);
}

Test(clicks, a_deep_orthographic_range_sees_wires_on_a_plate_but_not_through_it) {
    const fpk_vec3 corners[] = {{-0.9F, -0.9F, 0}, {0.9F, -0.9F, 0}, {0, 0.9F, 0}};
    const float ranges[] = {10, 1e3F, 1e4F, 5e4F};
    const fpk_rect around = {45, 45, 10, 10};
    rng random = {3};
    for (size_t i = 0; i < 16 * COUNT_OF(ranges); i++) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            look_through_range(&scene, &random, ranges[i / 16]);
            const fpk_object plate =
                i % 2 == 0
                    ? add_object(&scene, box_object(vec(-0.5F, -0.5F, -0.05F), vec(0.5F, 0.5F, 0)))
                    : add_triangle(&scene, corners[0], corners[1], corners[2]);
            const fpk_object wire = add_line(&scene, vec(-0.3F, 0, 0), vec(0.3F, 0, 0));
            EXPECT(&scene, clicked(&scene, 50, 50, 0.5F).object == wire);
            EXPECT(&scene, snap(&scene, 50, 50, 8, FPK_SNAP_EDGE).hit.object == wire);
            EXPECT_NAMES(&scene, in_rect(&scene, around, FPK_SELECT_VISIBLE), "ab");

            replace_object(
                &scene, object_under(last_object(&scene), matrix_translation(vec(0, 0, -0.05F))));
            EXPECT(&scene, clicked(&scene, 50, 50, 8).object == plate);
            EXPECT(&scene, snap(&scene, 50, 50, 8, FPK_SNAP_EDGE).hit.object != wire);
            EXPECT_NAMES(&scene, in_rect(&scene, around, FPK_SELECT_VISIBLE), "a");
        }
    }
}

Test(clicks, what_is_just_outside_the_viewport_can_be_picked) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_object point = add_point(&scene, point_at(&scene, 103, 50, 10));
        EXPECT(&scene, clicked(&scene, 99, 50, 8).object == point);
        EXPECT(&scene, snap(&scene, 99, 50, 8, FPK_SNAP_VERTEX).hit.object == point);
    }
}

Test(clicks, a_wire_on_the_edge_of_a_solid_is_found_only_at_the_front) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_object solid = add_object(&scene, box_object(vec(-4, -4, -20), vec(4, 4, -10)));
        add_line(&scene, vec(-4, 4, -20), vec(4, 4, -20));
        const fpk_object front = add_line(&scene, vec(-4, 4, -10), vec(4, 4, -10));
        EXPECT(&scene, clicked(&scene, 50, 32, 4).object == front);
        EXPECT(&scene, clicked(&scene, 50, 40, 4).object == solid);
    }
}

Test(clicks, a_partly_hidden_wire_is_found_where_it_comes_out) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_object wall = add_quad(&scene, (fpk_rect){0, 0, 50, 100}, 10);
        const fpk_object wire =
            add_line(&scene, point_at(&scene, 10, 50, 20), point_at(&scene, 90, 50, 20));
        const fpk_hit hit = clicked(&scene, 45.5F, 50, 8);
        EXPECT(&scene, hit.object == wire && is_at(hit, point_at(&scene, 50.5F, 50, 20)));
        EXPECT(&scene, clicked(&scene, 41, 50, 8).object == wall);
    }
}

Test(clicks, a_line_through_the_near_plane_is_found_only_beyond_it) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        /* It meets the near plane at (0, -0.5, -1). */
        add_line(&scene, vec(0, 1.5F, 3), vec(0, -2.5F, -5));
        const float y = scene.spec.orthographic ? 52.5F : 75;
        EXPECT(&scene, clicked(&scene, 50, y - 1, 2).found);
        EXPECT(&scene, !clicked(&scene, 50, y - 3, 2).found);
        EXPECT(&scene, is_at(snap(&scene, 50, 50, 60, FPK_SNAP_VERTEX).hit, vec(0, -2.5F, -5)));
    }
}

Test(clicks, priority_comes_first_then_points_then_lines_then_surfaces) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_object surface = add_quad(&scene, (fpk_rect){20, 20, 60, 60}, 20);
        EXPECT(&scene, clicked(&scene, 50, 50, 8).object == surface);
        const fpk_object line =
            add_line(&scene, point_at(&scene, 20, 53, 10), point_at(&scene, 80, 53, 10));
        EXPECT(&scene, clicked(&scene, 50, 50, 8).object == line);
        const fpk_object point = add_point(&scene, point_at(&scene, 50, 44, 15));
        EXPECT(&scene, clicked(&scene, 50, 50, 8).object == point);

        const fpk_object overlay = add_quad(&scene, (fpk_rect){57, 45, 5, 7}, 50);
        tracked_object handle = last_object(&scene);
        handle.desc.priority = 1;
        replace_object(&scene, handle);
        EXPECT(&scene, clicked(&scene, 50, 50, 8).object == overlay);
        EXPECT(&scene, clicked(&scene, 50, 50, 6.5F).object == point);
        EXPECT(&scene, clicked(&scene, 50, 50, 5).object == line);
        EXPECT(&scene, clicked(&scene, 50, 50, 2).object == surface);
    }
}

Test(clicks, the_nearer_on_screen_wins_then_the_nearer_in_depth) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_point(&scene, point_at(&scene, 55, 50, 2));
        const fpk_object distant = add_point(&scene, point_at(&scene, 50, 50, 90));
        EXPECT(&scene, clicked(&scene, 52, 50, 8).object == distant);
        const fpk_object nearer = add_point(&scene, point_at(&scene, 50, 50, 30));
        add_point(&scene, point_at(&scene, 50, 50, 60));
        EXPECT(&scene, clicked(&scene, 52, 50, 8).object == nearer);
    }
}

Test(clicks, on_a_surface_or_with_no_radius_it_is_the_plain_pick) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_object(&scene, sphere_object(vec(0, 0, -10), 3));
        add_quad(&scene, (fpk_rect){40, 20, 40, 40}, 20);
        size_t found = 0;
        for (int i = 0; i < 100; i++) {
            const fpk_vec2 cursor = {(float)i + 0.3F, 45.2F};
            fpk_ray ray;
            fpk_hit plain;
            require_ok(fpk_camera_ray(&scene.camera, cursor, &ray));
            require_ok(fpk_scene_pick(scene.world.scene, &ray, NULL, &plain));
            const fpk_hit hit = clicked(&scene, cursor.x, cursor.y, plain.found ? 8 : 0);
            EXPECT(&scene, same_hit(&hit, &plain));
            found += plain.found;
        }
        EXPECT(&scene, found >= 40 && found < 100);
    }
}

Test(clicks, a_cloud_gives_the_point_that_a_loop_finds) {
    enum { POINTS = 2000 };
    rng random = {2};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        fpk_vec2 pixels[POINTS];
        fpk_vec3 points[POINTS];
        for (size_t i = 0; i < POINTS; i++) {
            pixels[i] = random_cursor(&random, scene.spec.viewport);
            points[i] = point_at(&scene, pixels[i].x, pixels[i].y, rng_range(&random, 2, 90));
        }
        add_mesh(&scene, geometry_from(points, POINTS, FPK_POINTS), matrix_identity());
        for (int click = 0; click < 20; click++) {
            const fpk_vec2 cursor = random_cursor(&random, scene.spec.viewport);
            const fpk_hit hit = clicked(&scene, cursor.x, cursor.y, 8);
            EXPECT(&scene, hit.primitive < POINTS && is_at(hit, points[hit.primitive]));
            const fpk_vec2 found = pixels[hit.primitive];
            const float distance = hypotf(found.x - cursor.x, found.y - cursor.y);
            for (size_t i = 0; i < POINTS; i++) {
                EXPECT(&scene,
                       hypotf(pixels[i].x - cursor.x, pixels[i].y - cursor.y) > distance - 1e-4F);
            }
        }
    }
}
