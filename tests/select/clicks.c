/* Forgiving clicks, on scenes whose answers can be read off. */
#include "desk.h"

#include "support/oracle.h"

Test(clicks, a_line_gives_its_point_nearest_the_cursor) {
    for (desk d = {0}; desk_next(&d);) {
        const fpk_vec3 ends[] = {at(&d, 0, 0, 5), at(&d, 5, 0, 5), at(&d, 20, 40, 10),
                                 at(&d, 80, 40, 30)};
        const fpk_object wires = put_mesh(&d, geometry_from(ends, 4, FPK_LINES), matrix_identity());
        const fpk_hit hit = clicked(&d, 50, 44, 5);
        /* Halfway across the screen is a quarter of the way along it, in perspective. */
        const float u = d.spec.orthographic ? 0.5F : 0.25F;
        const fpk_vec3 point = at(&d, 50, 40, 10 + 20 * u);
        EXPECT(&d, hit.object == wires && hit.user_data == 'a' && hit.primitive == 1);
        EXPECT(&d, is_at(hit, point) && fabsf(hit.u - u) < 1e-6F);

        fpk_ray ray;
        require_ok(fpk_camera_ray(&d.camera, (fpk_vec2){50, 40}, &ray));
        EXPECT(&d, is_at(hit, vec_add(ray.origin, vec_scale(ray.direction, hit.t))));
        EXPECT(&d, wide_length(widen(vec_add(hit.normal, ray.direction))) < 1e-6L);
        EXPECT(&d, clicked(&d, 17, 40, 5).u == 0 && clicked(&d, 83, 40, 5).u == 1);
    }
}

/* Each of these has its nearest point in the middle of the screen, for a cursor above it. */
static void put_target(desk *d, int sort, float scale, float depth) {
    const float size = fabsf(at(d, 60, 50, depth).x) / scale;
    const matrix transform =
        matrix_placed(matrix_scaling(vec(scale, scale, scale)), vec(0, 0, -depth));
    const fpk_vec3 corners[] = {{0, 0, 0}, {-size, -size, 0}, {size, -size, 0}};
    const fpk_topology topologies[] = {FPK_POINTS, FPK_LINES, FPK_TRIANGLES};
    const model_object shapes[] = {box_object(corners[1], vec(size, 0, 0)),
                                   sphere_object(vec(0, -size, 0), size),
                                   capsule_object(corners[1], corners[2], size)};
    if (sort < 3) {
        put_mesh(d, geometry_from(corners, (size_t)sort + 1, topologies[sort]), transform);
    } else {
        put(d, object_under(shapes[sort - 3], transform));
    }
}

Test(clicks, the_radius_is_in_pixels_whatever_the_zoom_the_depth_and_the_scale) {
    const float zooms[] = {1, 1e-3F, 2}, scales[] = {1, 1e-6F, 1e6F}, depths[] = {5, 15, 60};
    for (int sort = 0; sort < 6; sort++) {
        for (size_t i = 0; i < 27; i++) {
            for (desk d = {0}; desk_next(&d);) {
                d.spec.half_height *= zooms[i % 3];
                desk_look(&d);
                put_target(&d, sort, scales[i / 3 % 3], depths[i / 9]);
                EXPECT(&d, clicked(&d, 50, 42.01F, 8).found);
                EXPECT(&d, !clicked(&d, 50, 41.99F, 8).found);
            }
        }
    }
}

Test(clicks, a_sphere_far_smaller_than_a_pixel_is_found) {
    for (int power = -2; power >= -20; power -= 3) {
        for (desk d = {0}; desk_next(&d);) {
            put(&d, sphere_object(vec(0, 0, -10), powf(10, (float)power)));
            d.query.cull_back_faces = power % 2 != 0;
            const fpk_hit hit = clicked(&d, 53, 54, 5.01F);
            EXPECT(&d, hit.found && fabsf(hit.position.z + 10) <= 0.011F);
            EXPECT(&d, !clicked(&d, 53, 54, 4.9F).found);
        }
    }
}

Test(clicks, the_reach_is_a_circle_even_under_a_stretching_transform) {
    for (desk d = {0}; desk_next(&d);) {
        const matrix stretch = matrix_placed(matrix_scaling(vec(1000, 0.001F, -1)), vec(0, 0, -10));
        put_mesh(&d, geometry_from(&(fpk_vec3){0, 0, 0}, 1, FPK_POINTS), stretch);
        EXPECT(&d, clicked(&d, 53, 54, 5.01F).found && !clicked(&d, 53, 54, 4.99F).found);
        EXPECT(&d, clicked(&d, 45, 50, 5.01F).found && !clicked(&d, 45, 50, 4.99F).found);
    }
}

Test(clicks, a_wire_on_a_face_is_found_and_one_behind_it_is_not) {
    rng random = {1};
    for (desk d = {0}; desk_next(&d);) {
        /* A face at any slant, so that the wire is on it only to the rounding of its ends. */
        const fpk_vec3 a = at(&d, 5, 5, rng_range(&random, 3, 60));
        const fpk_vec3 b = at(&d, 95, 10, rng_range(&random, 3, 60));
        const fpk_vec3 c = at(&d, 50, 95, rng_range(&random, 3, 60));
        const fpk_object face = put_triangle(&d, a, b, c);
        const fpk_vec3 from = vec_scale(vec_add(a, b), 0.5F);
        const fpk_object wire = put_line(&d, from, c);
        fpk_vec2 cursors[16];
        for (size_t i = 0; i < COUNT_OF(cursors); i++) {
            const fpk_vec3 point =
                vec_add(from, vec_scale(vec_sub(c, from), rng_range(&random, 0.3F, 0.7F)));
            bool in_front = false;
            require_ok(fpk_camera_project(&d.camera, point, &cursors[i], &in_front));
            const fpk_hit hit = clicked(&d, cursors[i].x, cursors[i].y, 0.5F);
            EXPECT(&d, hit.object == wire);
        }
        const matrix back = d.spec.orthographic ? matrix_translation(vec(0, 0, -0.02F))
                                                : matrix_scaling(vec(1.002F, 1.002F, 1.002F));
        amend(&d, object_under(newest(&d), back));
        for (size_t i = 0; i < COUNT_OF(cursors); i++) {
            EXPECT(&d, clicked(&d, cursors[i].x, cursors[i].y, 0.5F).object == face);
        }
    }
}

/* Looks at the origin from a random side of +z, with the near and far planes `range` from it. */
static void look_through_range(desk *d, rng *random, float range) {
    d->spec.orthographic = true;
    d->spec.half_height = 1;
    d->spec.eye = vec(rng_range(random, -1, 1), rng_range(random, -1, 1), 1);
    d->spec.target = vec(0, 0, 0);
    d->spec.near_plane = -range;
    d->spec.far_plane = range;
    desk_look(d);
}

Test(clicks, a_deep_orthographic_range_sees_wires_on_a_plate_but_not_through_it) {
    const fpk_vec3 corners[] = {{-0.9F, -0.9F, 0}, {0.9F, -0.9F, 0}, {0, 0.9F, 0}};
    const float ranges[] = {10, 1e3F, 1e4F, 5e4F};
    const fpk_rect around = {45, 45, 10, 10};
    rng random = {3};
    for (size_t i = 0; i < 16 * COUNT_OF(ranges); i++) {
        for (desk d = {0}; desk_next(&d);) {
            look_through_range(&d, &random, ranges[i / 16]);
            const fpk_object plate =
                i % 2 == 0 ? put(&d, box_object(vec(-0.5F, -0.5F, -0.05F), vec(0.5F, 0.5F, 0)))
                           : put_triangle(&d, corners[0], corners[1], corners[2]);
            const fpk_object wire = put_line(&d, vec(-0.3F, 0, 0), vec(0.3F, 0, 0));
            EXPECT(&d, clicked(&d, 50, 50, 0.5F).object == wire);
            EXPECT(&d, snap(&d, 50, 50, 8, FPK_SNAP_EDGE).hit.object == wire);
            EXPECT_NAMES(&d, in_rect(&d, around, FPK_SELECT_VISIBLE), "ab");

            amend(&d, object_under(newest(&d), matrix_translation(vec(0, 0, -0.05F))));
            EXPECT(&d, clicked(&d, 50, 50, 8).object == plate);
            EXPECT(&d, snap(&d, 50, 50, 8, FPK_SNAP_EDGE).hit.object != wire);
            EXPECT_NAMES(&d, in_rect(&d, around, FPK_SELECT_VISIBLE), "a");
        }
    }
}

Test(clicks, what_is_just_outside_the_viewport_is_in_reach) {
    for (desk d = {0}; desk_next(&d);) {
        const fpk_object point = put_point(&d, at(&d, 103, 50, 10));
        EXPECT(&d, clicked(&d, 99, 50, 8).object == point);
        EXPECT(&d, snap(&d, 99, 50, 8, FPK_SNAP_VERTEX).hit.object == point);
    }
}

Test(clicks, a_wire_on_the_edge_of_a_solid_is_found_only_at_the_front) {
    for (desk d = {0}; desk_next(&d);) {
        const fpk_object solid = put(&d, box_object(vec(-4, -4, -20), vec(4, 4, -10)));
        put_line(&d, vec(-4, 4, -20), vec(4, 4, -20));
        const fpk_object front = put_line(&d, vec(-4, 4, -10), vec(4, 4, -10));
        EXPECT(&d, clicked(&d, 50, 32, 4).object == front);
        EXPECT(&d, clicked(&d, 50, 40, 4).object == solid);
    }
}

Test(clicks, a_partly_hidden_wire_is_found_where_it_comes_out) {
    for (desk d = {0}; desk_next(&d);) {
        const fpk_object wall = put_card(&d, (fpk_rect){0, 0, 50, 100}, 10);
        const fpk_object wire = put_line(&d, at(&d, 10, 50, 20), at(&d, 90, 50, 20));
        const fpk_hit hit = clicked(&d, 45.5F, 50, 8);
        EXPECT(&d, hit.object == wire && is_at(hit, at(&d, 50.5F, 50, 20)));
        EXPECT(&d, clicked(&d, 41, 50, 8).object == wall);
    }
}

Test(clicks, a_line_through_the_near_plane_is_found_only_beyond_it) {
    for (desk d = {0}; desk_next(&d);) {
        /* It meets the near plane at (0, -0.5, -1). */
        put_line(&d, vec(0, 1.5F, 3), vec(0, -2.5F, -5));
        const float y = d.spec.orthographic ? 52.5F : 75;
        EXPECT(&d, clicked(&d, 50, y - 1, 2).found);
        EXPECT(&d, !clicked(&d, 50, y - 3, 2).found);
        EXPECT(&d, is_at(snap(&d, 50, 50, 60, FPK_SNAP_VERTEX).hit, vec(0, -2.5F, -5)));
    }
}

Test(clicks, priority_comes_first_then_points_then_lines_then_surfaces) {
    for (desk d = {0}; desk_next(&d);) {
        const fpk_object surface = put_card(&d, (fpk_rect){20, 20, 60, 60}, 20);
        EXPECT(&d, clicked(&d, 50, 50, 8).object == surface);
        const fpk_object line = put_line(&d, at(&d, 20, 53, 10), at(&d, 80, 53, 10));
        EXPECT(&d, clicked(&d, 50, 50, 8).object == line);
        const fpk_object point = put_point(&d, at(&d, 50, 44, 15));
        EXPECT(&d, clicked(&d, 50, 50, 8).object == point);

        const fpk_object overlay = put_card(&d, (fpk_rect){57, 45, 5, 7}, 50);
        model_object handle = newest(&d);
        handle.desc.priority = 1;
        amend(&d, handle);
        EXPECT(&d, clicked(&d, 50, 50, 8).object == overlay);
        EXPECT(&d, clicked(&d, 50, 50, 6.5F).object == point);
        EXPECT(&d, clicked(&d, 50, 50, 5).object == line);
        EXPECT(&d, clicked(&d, 50, 50, 2).object == surface);
    }
}

Test(clicks, the_nearer_on_screen_wins_then_the_nearer_in_depth) {
    for (desk d = {0}; desk_next(&d);) {
        put_point(&d, at(&d, 55, 50, 2));
        const fpk_object distant = put_point(&d, at(&d, 50, 50, 90));
        EXPECT(&d, clicked(&d, 52, 50, 8).object == distant);
        const fpk_object nearer = put_point(&d, at(&d, 50, 50, 30));
        put_point(&d, at(&d, 50, 50, 60));
        EXPECT(&d, clicked(&d, 52, 50, 8).object == nearer);
    }
}

Test(clicks, on_a_surface_or_with_no_radius_it_is_the_plain_pick) {
    for (desk d = {0}; desk_next(&d);) {
        put(&d, sphere_object(vec(0, 0, -10), 3));
        put_card(&d, (fpk_rect){40, 20, 40, 40}, 20);
        size_t found = 0;
        for (int i = 0; i < 100; i++) {
            const fpk_vec2 cursor = {(float)i + 0.3F, 45.2F};
            fpk_ray ray;
            fpk_hit plain;
            require_ok(fpk_camera_ray(&d.camera, cursor, &ray));
            require_ok(fpk_scene_pick(d.world.scene, &ray, NULL, &plain));
            const fpk_hit hit = clicked(&d, cursor.x, cursor.y, plain.found ? 8 : 0);
            EXPECT(&d, same_hit(&hit, &plain));
            found += plain.found;
        }
        EXPECT(&d, found >= 40 && found < 100);
    }
}

Test(clicks, a_cloud_gives_the_point_that_a_loop_finds) {
    enum { POINTS = 2000 };
    rng random = {2};
    for (desk d = {0}; desk_next(&d);) {
        fpk_vec2 pixels[POINTS];
        fpk_vec3 points[POINTS];
        for (size_t i = 0; i < POINTS; i++) {
            pixels[i] = random_cursor(&random, d.spec.viewport);
            points[i] = at(&d, pixels[i].x, pixels[i].y, rng_range(&random, 2, 90));
        }
        put_mesh(&d, geometry_from(points, POINTS, FPK_POINTS), matrix_identity());
        for (int click = 0; click < 20; click++) {
            const fpk_vec2 cursor = random_cursor(&random, d.spec.viewport);
            const fpk_hit hit = clicked(&d, cursor.x, cursor.y, 8);
            EXPECT(&d, hit.primitive < POINTS && is_at(hit, points[hit.primitive]));
            const fpk_vec2 found = pixels[hit.primitive];
            const float distance = hypotf(found.x - cursor.x, found.y - cursor.y);
            for (size_t i = 0; i < POINTS; i++) {
                EXPECT(&d,
                       hypotf(pixels[i].x - cursor.x, pixels[i].y - cursor.y) > distance - 1e-4F);
            }
        }
    }
}
