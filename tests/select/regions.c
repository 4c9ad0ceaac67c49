/* Rectangles and lassos, on scenes whose answers can be read off. */
#include "pixel_scene.h"

static const fpk_rect middle = {30, 30, 40, 40};
static const fpk_rect screen = {0, 0, 100, 100};

/* A lasso along the rectangle must agree with it. */
static const char *in_both(pixel_scene *scene, fpk_rect rect, fpk_select_mode mode) {
    const float right = rect.x + rect.width, bottom = rect.y + rect.height;
    const fpk_vec2 corners[] = {
        {rect.x, rect.y}, {right, rect.y}, {right, bottom}, {rect.x, bottom}};
    pixel_scene copy = *scene;
    EXPECT_NAMES(scene, in_lasso(&copy, corners, 4, mode), in_rect(scene, rect, mode));
    return scene->names;
}

/* A square of 4 pixels around each. */
static void add_small_quads(pixel_scene *scene, const fpk_vec2 *centers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        add_quad(scene, (fpk_rect){centers[i].x - 2, centers[i].y - 2, 4, 4}, 10);
    }
}

Test(regions, bounds_in_the_region_do_not_make_an_object_touch) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_triangle(&scene, point_at(&scene, 0, 0, 10), point_at(&scene, 0, 58, 10),
                     point_at(&scene, 58, 0, 10));
        add_line(&scene, point_at(&scene, 42, 100, 10), point_at(&scene, 100, 42, 10));
        add_object(&scene, sphere_object(point_at(&scene, 74, 26, 10), 0.9F));
        add_object(&scene, capsule_object(point_at(&scene, 0, 50, 10),
                                          point_at(&scene, 50, 100, 10), 0.5F));
        const fpk_vec3 around[] = {point_at(&scene, 25, 50, 10), point_at(&scene, 75, 50, 10)};
        add_mesh(&scene, geometry_from(around, 2, FPK_POINTS), matrix_identity());
        EXPECT_NAMES(&scene, in_both(&scene, middle, FPK_SELECT_TOUCHING), "");
        EXPECT_NAMES(&scene, in_both(&scene, (fpk_rect){24, 24, 52, 52}, FPK_SELECT_TOUCHING),
                     "abcde");
    }
}

Test(regions, an_object_touches_with_no_vertex_and_no_centre_in_the_region) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){-900, -900, 1000, 1000}, 10);
        add_line(&scene, point_at(&scene, -500, 50, 10), point_at(&scene, 80, 50, 10));
        add_object(&scene, box_object(vec(-60, -60, -21), vec(30, 30, -20)));
        add_object(&scene, sphere_object(vec(0, 0, -60), 45));
        add_object(&scene, capsule_object(vec(-90, 0, -10), vec(20, 0, -10), 0.1F));
        const fpk_rect speck = {49.9F, 49.9F, 0.2F, 0.2F};
        EXPECT_NAMES(&scene, in_both(&scene, speck, FPK_SELECT_TOUCHING), "abcde");
        EXPECT_NAMES(&scene, in_both(&scene, middle, FPK_SELECT_ENCLOSED), "");
    }
}

/* Powers of two, so that nothing is rounded. The square is on the pixels from 32 to 64. */
Test(regions, what_is_flush_with_the_outline_is_enclosed_by_a_rectangle_but_not_by_a_lasso) {
    const fpk_rect flush = {32, 32, 32, 32};
    const fpk_vec2 corners[] = {{32, 32}, {64, 32}, {64, 64}, {32, 64}};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        scene.spec.orthographic = true;
        scene.spec.half_height = 64;
        scene.spec.viewport = (fpk_rect){0, 0, 128, 128};
        pixel_scene_update_camera(&scene);
        const float left = scene.spec.left_handed ? 32 : -32;
        add_triangle(&scene, vec(left, 0, -8), vec(0, 0, -8), vec(0, 32, -8));
        EXPECT_NAMES(&scene, in_rect(&scene, flush, FPK_SELECT_ENCLOSED), "a");
        EXPECT_NAMES(&scene, in_lasso(&scene, corners, 4, FPK_SELECT_ENCLOSED), "");
        EXPECT_NAMES(&scene,
                     in_both(&scene, (fpk_rect){31.99F, 31.99F, 33, 33}, FPK_SELECT_ENCLOSED), "a");
        EXPECT_NAMES(&scene, in_both(&scene, (fpk_rect){64, 32, 32, 32}, FPK_SELECT_TOUCHING), "a");
    }
}

Test(regions, an_object_is_enclosed_though_its_bounds_stick_out) {
    const fpk_vec2 diamond[] = {{50, 20}, {80, 50}, {50, 80}, {20, 50}};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_triangle(&scene, point_at(&scene, 50, 21, 10), point_at(&scene, 21, 50, 10),
                     point_at(&scene, 79, 50, 10));
        add_line(&scene, point_at(&scene, 50, 21, 5), point_at(&scene, 79, 50, 50));
        add_object(&scene, sphere_object(point_at(&scene, 50, 50, 10), 3.8F));
        add_triangle(&scene, point_at(&scene, 50, 19, 10), point_at(&scene, 40, 50, 10),
                     point_at(&scene, 60, 50, 10));
        add_object(&scene, sphere_object(point_at(&scene, 50, 50, 10), 4.3F));
        EXPECT_NAMES(&scene, in_lasso(&scene, diamond, 4, FPK_SELECT_ENCLOSED), "abc");
        EXPECT_NAMES(&scene, in_lasso(&scene, diamond, 4, FPK_SELECT_TOUCHING), "abcde");
    }
}

/* A ball of radius 6 at depth 10 spans 3/4 of that depth, or 6 units without perspective. */
Test(regions, a_sphere_ends_at_its_outline) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_object(&scene, sphere_object(vec(0, 0, -10), 6));
        const float radius = scene.spec.orthographic ? 30 : 37.5F;
        for (int outside = 0; outside < 2; outside++) {
            const float r = radius + (outside ? 0.01F : -0.01F);
            const fpk_rect corner = {50 + 0.6F * r, 50 + 0.8F * r, 20, 20};
            EXPECT_NAMES(&scene, in_both(&scene, corner, FPK_SELECT_TOUCHING), outside ? "" : "a");
            EXPECT_NAMES(
                &scene,
                in_both(&scene, (fpk_rect){50 - r, 50 - r, 2 * r, 2 * r}, FPK_SELECT_ENCLOSED),
                outside ? "a" : "");
        }
    }
}

/* The capsule runs up a diagonal, 5 pixels either side of it where it crosses the middle. */
Test(regions, a_slanted_capsule_ends_at_its_outline_whether_it_is_cut_or_not) {
    const fpk_plane section = {{0, 1, 0}, 3};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_object(&scene,
                   capsule_object(point_at(&scene, 20, 80, 10), point_at(&scene, 80, 20, 10), 1));
        const float width = (scene.spec.orthographic ? 5 : 50 / sqrtf(99)) * sqrtf(2);
        scene.query.clip_planes = &section;
        for (int i = 0; i < 4; i++) {
            scene.query.clip_plane_count = (size_t)i / 2;
            const float x = width + (i % 2 == 1 ? 0.01F : -0.01F);
            const fpk_vec2 tip[] = {{50 + x, 50}, {90, 60}, {70, 90}};
            const fpk_vec2 side[] = {{100 + x, 0}, {100, 100}, {x, 100}};
            const fpk_vec2 band[] = {{100 + x, 0}, {x, 100}, {-x, 100}, {100 - x, 0}};
            EXPECT_NAMES(&scene, in_lasso(&scene, tip, 3, FPK_SELECT_TOUCHING), i % 2 ? "" : "a");
            EXPECT_NAMES(&scene, in_lasso(&scene, side, 3, FPK_SELECT_TOUCHING), i % 2 ? "" : "a");
            EXPECT_NAMES(&scene, in_lasso(&scene, band, 4, FPK_SELECT_ENCLOSED), i % 2 ? "a" : "");
        }
    }
}

/* The grid over a lasso's bounds then has cells far larger, or far smaller, than a pixel. */
Test(regions, a_lasso_of_any_size_tells_its_inside) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_small_quads(&scene, (fpk_vec2[]){{50, 40}, {50, 60}, {50, 50}, {0, 0}}, 4);
        add_object(&scene, sphere_object(point_at(&scene, 30, 60, 10), 0.4F));
        for (int power = 3; power <= 36; power += 11) {
            const float large = powf(10, (float)power), small = 1 / large;
            const fpk_vec2 below[] = {{-large, 50}, {large, 50}, {0, large}};
            EXPECT_NAMES(&scene, in_lasso(&scene, below, 3, FPK_SELECT_TOUCHING), "bce");
            EXPECT_NAMES(&scene, in_lasso(&scene, below, 3, FPK_SELECT_ENCLOSED), "be");
            EXPECT_NAMES(&scene, in_lasso(&scene, below, 3, FPK_SELECT_VISIBLE), "bce");
            const fpk_vec2 speck[] = {{0, 0}, {small, 0}, {0, small}};
            EXPECT_NAMES(&scene, in_lasso(&scene, speck, 3, FPK_SELECT_ENCLOSED), "");
            if (power == 3) { /* a smaller one is within the rounding of the quad's diagonal */
                EXPECT_NAMES(&scene, in_lasso(&scene, speck, 3, FPK_SELECT_TOUCHING), "d");
            }
        }
    }
}

Test(regions, a_rectangle_may_be_dragged_from_any_corner) {
    const fpk_rect drags[] = {middle, {70, 30, -40, 40}, {30, 70, 40, -40}, {70, 70, -40, -40}};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_small_quads(&scene, (fpk_vec2[]){{50, 50}, {70, 50}, {80, 80}, {20, 20}}, 4);
        for (size_t i = 0; i < COUNT_OF(drags); i++) {
            EXPECT_NAMES(&scene, in_both(&scene, drags[i], FPK_SELECT_TOUCHING), "ab");
            EXPECT_NAMES(&scene, in_both(&scene, drags[i], FPK_SELECT_ENCLOSED), "a");
            EXPECT_NAMES(&scene, in_both(&scene, drags[i], FPK_SELECT_VISIBLE), "ab");
        }
    }
}

Test(regions, a_concave_lasso_leaves_out_its_notch) {
    const fpk_vec2 u[] = {{10, 10}, {30, 10}, {30, 70}, {70, 70},
                          {70, 10}, {90, 10}, {90, 90}, {10, 90}};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_small_quads(&scene, (fpk_vec2[]){{20, 20}, {50, 40}, {80, 20}}, 3);
        /* All the corners of these two are inside, and their middles cross the notch. */
        add_quad(&scene, (fpk_rect){20, 50, 60, 4}, 10);
        add_line(&scene, point_at(&scene, 20, 60, 10), point_at(&scene, 80, 60, 10));
        EXPECT_NAMES(&scene, in_lasso(&scene, u, COUNT_OF(u), FPK_SELECT_TOUCHING), "acde");
        EXPECT_NAMES(&scene, in_lasso(&scene, u, COUNT_OF(u), FPK_SELECT_ENCLOSED), "ac");
        EXPECT_NAMES(&scene, in_lasso(&scene, u, COUNT_OF(u), FPK_SELECT_VISIBLE), "acde");
    }
}

Test(regions, a_lasso_that_crosses_itself_fills_by_the_even_odd_rule) {
    const fpk_vec2 bow_tie[] = {{10, 10}, {90, 90}, {90, 10}, {10, 90}};
    const fpk_vec2 star[] = {{50, 0}, {79, 90}, {2, 35}, {98, 35}, {21, 90}};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_small_quads(&scene, (fpk_vec2[]){{24, 42}, {76, 42}, {50, 24}, {50, 58}}, 4);
        for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
            EXPECT_NAMES(&scene, in_lasso(&scene, bow_tie, 4, mode), "ab");
            EXPECT_NAMES(&scene, in_lasso(&scene, star, 5, mode), "abc");
        }
        add_quad(&scene, (fpk_rect){34, 36, 32, 30}, 20); /* it covers most of the star's hole */
        EXPECT_NAMES(&scene, in_lasso(&scene, star, 5, FPK_SELECT_TOUCHING), "abce");
        EXPECT_NAMES(&scene, in_lasso(&scene, star, 5, FPK_SELECT_ENCLOSED), "abc");
    }
}

Test(regions, a_stretch_that_a_lasso_runs_back_along_bounds_nothing) {
    /* One spike goes out of the square over 'a', and one goes into it over 'b'. */
    const fpk_vec2 spiked[] = {{30, 30}, {70, 30}, {70, 50}, {95, 50}, {80, 50}, {70, 50},
                               {70, 70}, {30, 70}, {30, 50}, {55, 50}, {30, 50}, {30, 50}};
    const fpk_vec2 twice[] = {{5, 5}, {99, 5}, {60, 99}, {5, 5}, {99, 5}, {60, 99}};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_small_quads(&scene, (fpk_vec2[]){{85, 50}, {45, 50}}, 2);
        for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
            EXPECT_NAMES(&scene, in_lasso(&scene, spiked, COUNT_OF(spiked), mode), "b");
            EXPECT_NAMES(&scene, in_lasso(&scene, twice, COUNT_OF(twice), mode), "");
        }
    }
}

Test(regions, the_longest_lasso_is_served) {
    static fpk_vec2 circle[FPK_MAX_LASSO_POINTS];
    for (size_t i = 0; i < COUNT_OF(circle); i++) {
        const double angle = 6.283185307179586 * (double)i / FPK_MAX_LASSO_POINTS;
        circle[i] = (fpk_vec2){(float)(50 + 40 * cos(angle)), (float)(50 + 40 * sin(angle))};
    }
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        if (scene.convention <= 2) {
            add_small_quads(&scene, (fpk_vec2[]){{50, 50}, {90, 50}, {85, 85}}, 3);
            EXPECT_NAMES(&scene, in_lasso(&scene, circle, COUNT_OF(circle), FPK_SELECT_TOUCHING),
                         "ab");
            EXPECT_NAMES(&scene, in_lasso(&scene, circle, COUNT_OF(circle), FPK_SELECT_ENCLOSED),
                         "a");
            EXPECT_NAMES(&scene, in_lasso(&scene, circle, COUNT_OF(circle), FPK_SELECT_VISIBLE),
                         "ab");
        }
    }
}

/* Dividing by a negative w would put each of these in the middle of the screen. */
Test(regions, nothing_is_selected_behind_the_eye_or_outside_the_depth_range) {
    const float depths[] = {-10, 0, 0.5F, 101};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        for (size_t i = 0; i < COUNT_OF(depths); i++) {
            const float z = -depths[i];
            add_object(&scene, sphere_object(vec(0, 0, z), 0.3F));
            add_object(&scene, box_object(vec(-1, -1, z - 0.1F), vec(1, 1, z + 0.1F)));
            add_triangle(&scene, vec(-1, -1, z), vec(1, -1, z), vec(0, 1, z));
            add_line(&scene, vec(-1, 0, z), vec(1, 0, z));
            add_point(&scene, vec(0, 0, z));
        }
        for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
            EXPECT_NAMES(&scene, in_both(&scene, screen, mode), "");
        }
        EXPECT(&scene, !clicked(&scene, 50, 50, 80).found);
        EXPECT(&scene, !snap(&scene, 50, 50, 80, ANY_SNAP).hit.found);
        if (!scene.spec.orthographic) {
            scene.spec.far_plane = INFINITY;
            pixel_scene_update_camera(&scene);
            EXPECT_NAMES(&scene, in_both(&scene, screen, FPK_SELECT_ENCLOSED), "pqrst");
        }
    }
}

Test(regions, what_crosses_the_near_plane_touches_only_with_the_part_beyond_it) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        /* All run from behind the eye into the distance, below the middle of the screen. */
        add_triangle(&scene, vec(-3, -2, 10), vec(3, -2, 10), vec(0, -2, -20));
        add_line(&scene, vec(0, -1.5F, 10), vec(0, -1.5F, -20));
        add_object(&scene, box_object(vec(-1, -4, -20), vec(1, -3, 10)));
        add_object(&scene, capsule_object(vec(0, -6, 10), vec(0, -6, -20), 0.5F));
        EXPECT_NAMES(&scene, in_both(&scene, (fpk_rect){0, 50, 100, 50}, FPK_SELECT_TOUCHING),
                     "abcd");
        EXPECT_NAMES(&scene, in_both(&scene, (fpk_rect){0, 0, 100, 50}, FPK_SELECT_TOUCHING), "");
        EXPECT_NAMES(&scene, in_both(&scene, (fpk_rect){0, 0, 100, 50}, FPK_SELECT_VISIBLE), "");
        EXPECT_NAMES(
            &scene, in_both(&scene, (fpk_rect){-1e6F, -1e6F, 2e6F, 2e6F}, FPK_SELECT_ENCLOSED), "");
    }
}

Test(regions, a_room_around_the_eye_touches_only_where_its_walls_are_in_range) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_object(&scene, box_object(vec(-50, -50, -50), vec(50, 50, 50)));
        add_object(&scene, sphere_object(vec(0, 0, 0), 60));
        add_object(&scene, box_object(vec(-500, -500, -500), vec(500, 500, 500)));
        add_object(&scene, sphere_object(vec(0, 0, 0), 600));
        EXPECT_NAMES(&scene, in_both(&scene, middle, FPK_SELECT_TOUCHING), "ab");
        EXPECT_NAMES(&scene, in_both(&scene, middle, FPK_SELECT_VISIBLE), "a");
    }
}

Test(regions, visible_goes_by_pixel_centres_and_occlusion) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){20, 20, 30, 60}, 10);
        add_quad(&scene, (fpk_rect){35, 40, 10, 10}, 20);           /* hidden */
        add_quad(&scene, (fpk_rect){35, 55, 15.6F, 1}, 20);         /* one pixel shows */
        add_quad(&scene, (fpk_rect){60.6F, 40, 0.8F, 10}, 10);      /* between two columns */
        add_quad(&scene, (fpk_rect){65.4F, 40.4F, 0.2F, 0.2F}, 10); /* on one centre */
        add_quad(&scene, (fpk_rect){101, 40, 5, 5}, 10);            /* off the screen */
        EXPECT_NAMES(&scene, in_both(&scene, (fpk_rect){30, 30, 90, 40}, FPK_SELECT_VISIBLE),
                     "ace");
        EXPECT_NAMES(&scene, in_both(&scene, (fpk_rect){30, 30, 90, 40}, FPK_SELECT_TOUCHING),
                     "abcdef");
        EXPECT_NAMES(&scene, in_both(&scene, (fpk_rect){30.6F, 30, 0.8F, 9}, FPK_SELECT_VISIBLE),
                     "");
        EXPECT_NAMES(&scene, in_both(&scene, (fpk_rect){60, 35, 5.5F, 5.5F}, FPK_SELECT_VISIBLE),
                     "e");
    }
}

Test(regions, wires_and_points_are_visible_on_a_face_but_not_behind_it) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){20, 20, 40, 60}, 10);
        add_line(&scene, point_at(&scene, 35, 40, 10), point_at(&scene, 55, 45, 10));
        add_point(&scene, point_at(&scene, 40, 60, 10));
        add_line(&scene, point_at(&scene, 35, 40, 10.01F), point_at(&scene, 55, 45, 10.01F));
        add_point(&scene, point_at(&scene, 40, 60, 10.01F));
        add_line(&scene, point_at(&scene, 35, 50, 20),
                 point_at(&scene, 62, 50, 20)); /* its end shows */
        EXPECT_NAMES(&scene, in_both(&scene, middle, FPK_SELECT_VISIBLE), "abcf");
        EXPECT_NAMES(&scene, in_both(&scene, (fpk_rect){30, 30, 29, 40}, FPK_SELECT_VISIBLE),
                     "abc");
    }
}

Test(regions, a_wire_shows_through_a_slit_only_if_a_pixel_centre_does) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){20, 20, 20.6F, 60}, 10);
        add_quad(&scene, (fpk_rect){41.4F, 20, 8.9F, 60}, 10);
        add_quad(&scene, (fpk_rect){50.9F, 20, 30, 60}, 10);
        add_line(&scene, point_at(&scene, 41, 40, 20), point_at(&scene, 41, 60, 20));
        add_point(&scene, point_at(&scene, 41, 35, 20));
        add_line(&scene, point_at(&scene, 50.8F, 40, 20), point_at(&scene, 50.8F, 60, 20));
        add_point(&scene, point_at(&scene, 50.8F, 35, 20));
        add_point(&scene, point_at(&scene, 51, 35, 20));    /* beside the slit that has a centre */
        add_point(&scene, point_at(&scene, 41, 35, 10.3F)); /* under two pixels' width behind */
        EXPECT_NAMES(&scene, in_both(&scene, middle, FPK_SELECT_VISIBLE), "abcfgi");
    }
}

Test(regions, a_wire_in_a_concave_corner_is_visible) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_vec3 top = point_at(&scene, 50, 20, 10), bottom = point_at(&scene, 50, 80, 10);
        add_triangle(&scene, top, bottom, vec(-1, 0, -7));
        add_triangle(&scene, top, bottom, vec(1, 0, -7));
        add_line(&scene, point_at(&scene, 50, 45, 10), point_at(&scene, 50, 55, 10));
        EXPECT_NAMES(&scene, in_both(&scene, middle, FPK_SELECT_VISIBLE), "abc");
    }
}

/* A wall of a groove that is 40 pixels wide, from a rim at a depth of 10 to the bottom at x = 0. */
static void add_groove_wall(pixel_scene *scene, float side, float bottom, uint32_t cells) {
    geometry wall = geometry_grid(cells);
    for (size_t i = 0; i < wall.vertex_count; i++) {
        const float height = (wall.vertices[i].x + 1) / 2;
        wall.vertices[i] =
            vec(4 * side * height, 4 * wall.vertices[i].y, (bottom - 10) * height - bottom);
    }
    add_mesh(scene, wall, matrix_translation(vec(0, 0, 0)));
}

/* The walls' triangles are drawn one at a time, a leaf at a time, or by rays. */
Test(regions, a_wire_at_the_bottom_of_a_steep_groove_is_visible) {
    const uint32_t cells[] = {1, 12, 40, 200};
    const float bottoms[] = {20, 40, 90};
    for (size_t i = 0; i < COUNT_OF(cells) * COUNT_OF(bottoms); i++) {
        const float bottom = bottoms[i % COUNT_OF(bottoms)];
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            add_groove_wall(&scene, -1, bottom, cells[i / COUNT_OF(bottoms)]);
            add_groove_wall(&scene, 1, bottom, cells[i / COUNT_OF(bottoms)]);
            add_line(&scene, vec(0, -2, -bottom), vec(0, 2, -bottom));
            add_point(&scene, vec(0, 0.1F, -bottom));
            add_line(&scene, vec(0, -2, -bottom - 1), vec(0, 2, -bottom - 1));
            EXPECT_NAMES(&scene, in_both(&scene, middle, FPK_SELECT_VISIBLE), "abcd");
        }
    }
}

Test(regions, a_wire_between_two_pipes_that_almost_touch_is_visible) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_object(&scene, capsule_object(vec(-30.01F, -9, -40), vec(-30.01F, 9, -40), 30));
        add_object(&scene, capsule_object(vec(30.01F, -9, -40), vec(30.01F, 9, -40), 30));
        add_line(&scene, vec(0, -2, -38), vec(0, 2, -38));
        add_line(&scene, vec(2, -2, -38), vec(2, 2, -38));
        EXPECT_NAMES(&scene, in_both(&scene, middle, FPK_SELECT_VISIBLE), "abc");
    }
}

/* The wall's diagonals run through pixel centres, which are not drawn. */
Test(regions, long_wires_behind_a_divided_wall_show_only_through_a_hole) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        geometry wall = geometry_grid(10);
        add_mesh(&scene, wall,
                 matrix_then(matrix_scaling(vec(10, 10, 1)), matrix_translation(vec(0, 0, -10))));
        add_line(&scene, point_at(&scene, 5, 60.5F, 20), point_at(&scene, 95, 40.5F, 30));
        add_line(&scene, point_at(&scene, 50.5F, 5, 20), point_at(&scene, 50.5F, 95, 30));
        EXPECT_NAMES(&scene, in_both(&scene, screen, FPK_SELECT_VISIBLE), "a");
    }
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){0, 0, 100, 20}, 10);
        add_quad(&scene, (fpk_rect){0, 21, 100, 79}, 10);
        add_quad(&scene, (fpk_rect){0, 20, 50, 1}, 10);
        add_quad(&scene, (fpk_rect){51, 20, 49, 1}, 10);
        add_line(&scene, point_at(&scene, 5, 60.5F, 20), point_at(&scene, 95, 10.5F, 30));
        add_line(&scene, point_at(&scene, 5, 20.5F, 20), point_at(&scene, 95.5F, 20.5F, 30));
        EXPECT_NAMES(&scene, in_both(&scene, screen, FPK_SELECT_VISIBLE), "abcdf");
    }
}

/* The offset and the places are exact in floats, so the scene is the same as at the origin. */
static void add_far_shapes(pixel_scene *scene, float offset) {
    scene->spec.eye = vec(offset, -offset, offset);
    scene->spec.target = vec(offset, -offset, offset - 1);
    pixel_scene_update_camera(scene);
    rng random = {1};
    for (size_t i = 0; i < PIXEL_SCENE_OBJECTS; i++) {
        const float angle = (float)i * 0.25F;
        const float radius = rng_range(&random, 5.5F, 6.5F);
        const matrix place = matrix_then(
            matrix_scaling(vec(0.125F, 0.125F, 0.125F)),
            matrix_translation(vec(offset + roundf(8 * radius * cosf(angle)) / 8,
                                   roundf(8 * radius * sinf(angle)) / 8 - offset, offset - 10)));
        if (i % 2 == 0) {
            add_mesh(scene, geometry_cube(2), place);
        } else {
            add_object(scene, object_under(sphere_object(vec(0, 0, 0), 1), place));
        }
    }
}

Test(regions, a_lasso_selects_the_same_far_from_the_origin) {
    fpk_vec2 circle[100];
    for (size_t i = 0; i < COUNT_OF(circle); i++) {
        circle[i] =
            (fpk_vec2){50 + 30 * cosf(0.0628F * (float)i), 50 + 30 * sinf(0.0628F * (float)i)};
    }
    for (int exponent = 12; exponent <= 20; exponent += 4) {
        pixel_scene home = {0};
        for (pixel_scene moved = {0}; pixel_scene_next(&moved);) {
            (void)pixel_scene_next(&home);
            add_far_shapes(&home, 0);
            add_far_shapes(&moved, ldexpf(1, exponent));
            for (fpk_select_mode mode = 0; mode <= FPK_SELECT_ENCLOSED; mode++) {
                const char *expected = in_lasso(&home, circle, COUNT_OF(circle), mode);
                EXPECT(&home, strlen(expected) > 3 && strlen(expected) < 23);
                EXPECT_NAMES(&moved, in_lasso(&moved, circle, COUNT_OF(circle), mode), expected);
            }
        }
        (void)pixel_scene_next(&home);
    }
}

Test(regions, an_object_with_no_area_is_never_selected) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_vec3 center = vec(0, 0, -10);
        const tracked_object box = box_object(vec(-1, -1, -1), vec(1, 1, 1));
        add_object(&scene, object_under(box, matrix_placed(matrix_scaling(vec(0, 0, 0)), center)));
        add_object(&scene, object_under(box, matrix_placed(matrix_scaling(vec(1, 0, 0)), center)));
        add_object(&scene, box_object(center, vec(1, 0, -10)));
        add_object(&scene, sphere_object(center, 0));
        add_triangle(&scene, center, vec(1, 0, -10), vec(2, 0, -10));
        add_mesh(&scene, geometry_blank(0, 0), matrix_identity());
        EXPECT(&scene, !clicked(&scene, 51, 51, 9).found);
        EXPECT(&scene, !snap(&scene, 51, 51, 9, ANY_SNAP).hit.found);
        add_object(&scene, object_under(box, matrix_placed(matrix_scaling(vec(1, 1, 0)), center)));
        for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
            EXPECT_NAMES(&scene, in_both(&scene, middle, mode), "g");
            EXPECT_NAMES(&scene, in_both(&scene, (fpk_rect){50.4F, 0, 50, 100}, mode),
                         mode == FPK_SELECT_ENCLOSED ? "" : "g");
        }
    }
}

Test(regions, a_short_list_gets_the_first_objects_and_the_whole_count) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_small_quads(&scene, (fpk_vec2[]){{60, 60}, {40, 40}, {50, 50}}, 3);
        for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
            fpk_object objects[3] = {0};
            size_t count = 0;
            require_ok(fpk_scene_select_rect(scene.world.scene, &scene.camera, middle, mode, NULL,
                                             NULL, 0, &count));
            EXPECT(&scene, count == 3);
            require_ok(fpk_scene_select_rect(scene.world.scene, &scene.camera, middle, mode, NULL,
                                             objects, 2, &count));
            EXPECT(&scene, count == 3 && objects[2] == 0);
            EXPECT(&scene, objects[0] == scene.world.objects[0].handle &&
                               objects[1] == scene.world.objects[1].handle);
        }
    }
}

Test(regions, a_round_shape_drawn_out_to_a_needle_keeps_its_width) {
    for (int power = 3; power <= 9; power += 3) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            /* Each is an upright tube of radius 6 at depth 10, as far as the screen shows. */
            const matrix needle =
                matrix_placed(matrix_scaling(vec(1, powf(10, (float)power), 1)), vec(0, 0, -10));
            add_object(&scene, object_under(sphere_object(vec(0, 0, 0), 6), needle));
            add_object(&scene,
                       object_under(capsule_object(vec(0, -1, 0), vec(0, 2, 0), 6), needle));
            const float edge = scene.spec.orthographic ? 80 : 87.5F;
            EXPECT_NAMES(&scene,
                         in_both(&scene, (fpk_rect){edge - 0.01F, 40, 9, 9}, FPK_SELECT_TOUCHING),
                         "ab");
            EXPECT_NAMES(&scene,
                         in_both(&scene, (fpk_rect){edge + 0.01F, 40, 9, 9}, FPK_SELECT_TOUCHING),
                         "");
        }
    }
}

/* Floats settle most instances of a mesh, and must leave the rest undecided when they overflow. */
Test(regions, instances_are_told_apart_at_any_scale) {
    const fpk_vec3 diamond[] = {{1, 0, 0},  {0, 1, 0},  {-1, 0, 0},
                                {-1, 0, 0}, {0, -1, 0}, {1, 0, 0}};
    for (int power = -30; power <= 30; power += 10) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            const float size = powf(10, (float)power);
            /* A diamond that is turned into a square, so that its AABB is too wide to decide. */
            const matrix shrink = {{1 / size, 1 / size, 0, 0, -1 / size, 1 / size, 0, 0, 0, 0,
                                    1 / size, 0, 0, 0, 0, 1}};
            geometry square = geometry_from(diamond, 6, FPK_TRIANGLES);
            geometry_move(&square, size, vec(0, 0, 0));
            add_mesh(&scene, square, matrix_placed(shrink, point_at(&scene, 70, 50, 10)));
            const float columns[] = {30,     74.99F, 75.01F, 64.99F, 65.01F,
                                     25.01F, 24.99F, 35.01F, 34.99F};
            for (size_t i = 0; i < COUNT_OF(columns); i++) {
                add_object(&scene, object_under(last_object(&scene),
                                                matrix_placed(
                                                    shrink, point_at(&scene, columns[i], 50, 10))));
            }
            EXPECT_NAMES(&scene, in_both(&scene, middle, FPK_SELECT_TOUCHING), "abcefgij");
            EXPECT_NAMES(&scene, in_both(&scene, middle, FPK_SELECT_ENCLOSED), "ei");
        }
    }
}
