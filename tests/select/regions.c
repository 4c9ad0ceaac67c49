/* Rectangles and lassos, on scenes whose answers can be read off. */
#include "desk.h"

static const fpk_rect middle = {30, 30, 40, 40};
static const fpk_rect screen = {0, 0, 100, 100};

/* A lasso along the rectangle must agree with it. */
static const char *in_both(desk *d, fpk_rect rect, fpk_select_mode mode) {
    const float right = rect.x + rect.width, bottom = rect.y + rect.height;
    const fpk_vec2 corners[] = {
        {rect.x, rect.y}, {right, rect.y}, {right, bottom}, {rect.x, bottom}};
    desk copy = *d;
    EXPECT_NAMES(d, in_lasso(&copy, corners, 4, mode), in_rect(d, rect, mode));
    return d->names;
}

/* A square of 4 pixels around each. */
static void put_chips(desk *d, const fpk_vec2 *centers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_card(d, (fpk_rect){centers[i].x - 2, centers[i].y - 2, 4, 4}, 10);
    }
}

Test(regions, bounds_in_the_region_do_not_make_an_object_touch) {
    for (desk d = {0}; desk_next(&d);) {
        put_triangle(&d, at(&d, 0, 0, 10), at(&d, 0, 58, 10), at(&d, 58, 0, 10));
        put_line(&d, at(&d, 42, 100, 10), at(&d, 100, 42, 10));
        put(&d, sphere_object(at(&d, 74, 26, 10), 0.9F));
        put(&d, capsule_object(at(&d, 0, 50, 10), at(&d, 50, 100, 10), 0.5F));
        const fpk_vec3 around[] = {at(&d, 25, 50, 10), at(&d, 75, 50, 10)};
        put_mesh(&d, geometry_from(around, 2, FPK_POINTS), matrix_identity());
        EXPECT_NAMES(&d, in_both(&d, middle, FPK_SELECT_TOUCHING), "");
        EXPECT_NAMES(&d, in_both(&d, (fpk_rect){24, 24, 52, 52}, FPK_SELECT_TOUCHING), "abcde");
    }
}

Test(regions, an_object_touches_with_no_vertex_and_no_centre_in_the_region) {
    for (desk d = {0}; desk_next(&d);) {
        put_card(&d, (fpk_rect){-900, -900, 1000, 1000}, 10);
        put_line(&d, at(&d, -500, 50, 10), at(&d, 80, 50, 10));
        put(&d, box_object(vec(-60, -60, -21), vec(30, 30, -20)));
        put(&d, sphere_object(vec(0, 0, -60), 45));
        put(&d, capsule_object(vec(-90, 0, -10), vec(20, 0, -10), 0.1F));
        const fpk_rect speck = {49.9F, 49.9F, 0.2F, 0.2F};
        EXPECT_NAMES(&d, in_both(&d, speck, FPK_SELECT_TOUCHING), "abcde");
        EXPECT_NAMES(&d, in_both(&d, middle, FPK_SELECT_ENCLOSED), "");
    }
}

/* Powers of two, so that nothing is rounded. The square is on the pixels from 32 to 64. */
Test(regions, what_is_flush_with_the_outline_is_enclosed_by_a_rectangle_but_not_by_a_lasso) {
    const fpk_rect flush = {32, 32, 32, 32};
    const fpk_vec2 corners[] = {{32, 32}, {64, 32}, {64, 64}, {32, 64}};
    for (desk d = {0}; desk_next(&d);) {
        d.spec.orthographic = true;
        d.spec.half_height = 64;
        d.spec.viewport = (fpk_rect){0, 0, 128, 128};
        desk_look(&d);
        const float left = d.spec.left_handed ? 32 : -32;
        put_triangle(&d, vec(left, 0, -8), vec(0, 0, -8), vec(0, 32, -8));
        EXPECT_NAMES(&d, in_rect(&d, flush, FPK_SELECT_ENCLOSED), "a");
        EXPECT_NAMES(&d, in_lasso(&d, corners, 4, FPK_SELECT_ENCLOSED), "");
        EXPECT_NAMES(&d, in_both(&d, (fpk_rect){31.99F, 31.99F, 33, 33}, FPK_SELECT_ENCLOSED), "a");
        EXPECT_NAMES(&d, in_both(&d, (fpk_rect){64, 32, 32, 32}, FPK_SELECT_TOUCHING), "a");
    }
}

Test(regions, an_object_is_enclosed_though_its_bounds_stick_out) {
    const fpk_vec2 diamond[] = {{50, 20}, {80, 50}, {50, 80}, {20, 50}};
    for (desk d = {0}; desk_next(&d);) {
        put_triangle(&d, at(&d, 50, 21, 10), at(&d, 21, 50, 10), at(&d, 79, 50, 10));
        put_line(&d, at(&d, 50, 21, 5), at(&d, 79, 50, 50));
        put(&d, sphere_object(at(&d, 50, 50, 10), 3.8F));
        put_triangle(&d, at(&d, 50, 19, 10), at(&d, 40, 50, 10), at(&d, 60, 50, 10));
        put(&d, sphere_object(at(&d, 50, 50, 10), 4.3F));
        EXPECT_NAMES(&d, in_lasso(&d, diamond, 4, FPK_SELECT_ENCLOSED), "abc");
        EXPECT_NAMES(&d, in_lasso(&d, diamond, 4, FPK_SELECT_TOUCHING), "abcde");
    }
}

/* A ball of radius 6 at depth 10 spans 3/4 of that depth, or 6 units without perspective. */
Test(regions, a_sphere_ends_at_its_outline) {
    for (desk d = {0}; desk_next(&d);) {
        put(&d, sphere_object(vec(0, 0, -10), 6));
        const float radius = d.spec.orthographic ? 30 : 37.5F;
        for (int outside = 0; outside < 2; outside++) {
            const float r = radius + (outside ? 0.01F : -0.01F);
            const fpk_rect corner = {50 + 0.6F * r, 50 + 0.8F * r, 20, 20};
            EXPECT_NAMES(&d, in_both(&d, corner, FPK_SELECT_TOUCHING), outside ? "" : "a");
            EXPECT_NAMES(&d,
                         in_both(&d, (fpk_rect){50 - r, 50 - r, 2 * r, 2 * r}, FPK_SELECT_ENCLOSED),
                         outside ? "a" : "");
        }
    }
}

Test(regions, a_rectangle_may_be_dragged_from_any_corner) {
    const fpk_rect drags[] = {middle, {70, 30, -40, 40}, {30, 70, 40, -40}, {70, 70, -40, -40}};
    for (desk d = {0}; desk_next(&d);) {
        put_chips(&d, (fpk_vec2[]){{50, 50}, {70, 50}, {80, 80}, {20, 20}}, 4);
        for (size_t i = 0; i < COUNT_OF(drags); i++) {
            EXPECT_NAMES(&d, in_both(&d, drags[i], FPK_SELECT_TOUCHING), "ab");
            EXPECT_NAMES(&d, in_both(&d, drags[i], FPK_SELECT_ENCLOSED), "a");
            EXPECT_NAMES(&d, in_both(&d, drags[i], FPK_SELECT_VISIBLE), "ab");
        }
    }
}

Test(regions, a_concave_lasso_leaves_out_its_notch) {
    const fpk_vec2 u[] = {{10, 10}, {30, 10}, {30, 70}, {70, 70},
                          {70, 10}, {90, 10}, {90, 90}, {10, 90}};
    for (desk d = {0}; desk_next(&d);) {
        put_chips(&d, (fpk_vec2[]){{20, 20}, {50, 40}, {80, 20}}, 3);
        /* All the corners of these two are inside, and their middles cross the notch. */
        put_card(&d, (fpk_rect){20, 50, 60, 4}, 10);
        put_line(&d, at(&d, 20, 60, 10), at(&d, 80, 60, 10));
        EXPECT_NAMES(&d, in_lasso(&d, u, COUNT_OF(u), FPK_SELECT_TOUCHING), "acde");
        EXPECT_NAMES(&d, in_lasso(&d, u, COUNT_OF(u), FPK_SELECT_ENCLOSED), "ac");
        EXPECT_NAMES(&d, in_lasso(&d, u, COUNT_OF(u), FPK_SELECT_VISIBLE), "acde");
    }
}

Test(regions, a_lasso_that_crosses_itself_fills_by_the_even_odd_rule) {
    const fpk_vec2 bow_tie[] = {{10, 10}, {90, 90}, {90, 10}, {10, 90}};
    const fpk_vec2 star[] = {{50, 0}, {79, 90}, {2, 35}, {98, 35}, {21, 90}};
    for (desk d = {0}; desk_next(&d);) {
        put_chips(&d, (fpk_vec2[]){{24, 42}, {76, 42}, {50, 24}, {50, 58}}, 4);
        for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
            EXPECT_NAMES(&d, in_lasso(&d, bow_tie, 4, mode), "ab");
            EXPECT_NAMES(&d, in_lasso(&d, star, 5, mode), "abc");
        }
        put_card(&d, (fpk_rect){34, 36, 32, 30}, 20); /* it covers most of the star's hole */
        EXPECT_NAMES(&d, in_lasso(&d, star, 5, FPK_SELECT_TOUCHING), "abce");
        EXPECT_NAMES(&d, in_lasso(&d, star, 5, FPK_SELECT_ENCLOSED), "abc");
    }
}

Test(regions, a_stretch_that_a_lasso_runs_back_along_bounds_nothing) {
    /* One spike goes out of the square over 'a', and one goes into it over 'b'. */
    const fpk_vec2 spiked[] = {{30, 30}, {70, 30}, {70, 50}, {95, 50}, {80, 50}, {70, 50},
                               {70, 70}, {30, 70}, {30, 50}, {55, 50}, {30, 50}, {30, 50}};
    const fpk_vec2 twice[] = {{5, 5}, {99, 5}, {60, 99}, {5, 5}, {99, 5}, {60, 99}};
    for (desk d = {0}; desk_next(&d);) {
        put_chips(&d, (fpk_vec2[]){{85, 50}, {45, 50}}, 2);
        for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
            EXPECT_NAMES(&d, in_lasso(&d, spiked, COUNT_OF(spiked), mode), "b");
            EXPECT_NAMES(&d, in_lasso(&d, twice, COUNT_OF(twice), mode), "");
        }
    }
}

Test(regions, the_longest_lasso_is_served) {
    static fpk_vec2 circle[FPK_MAX_LASSO_POINTS];
    for (size_t i = 0; i < COUNT_OF(circle); i++) {
        const double angle = 6.283185307179586 * (double)i / FPK_MAX_LASSO_POINTS;
        circle[i] = (fpk_vec2){(float)(50 + 40 * cos(angle)), (float)(50 + 40 * sin(angle))};
    }
    for (desk d = {0}; desk_next(&d);) {
        if (d.convention <= 2) {
            put_chips(&d, (fpk_vec2[]){{50, 50}, {90, 50}, {85, 85}}, 3);
            EXPECT_NAMES(&d, in_lasso(&d, circle, COUNT_OF(circle), FPK_SELECT_TOUCHING), "ab");
            EXPECT_NAMES(&d, in_lasso(&d, circle, COUNT_OF(circle), FPK_SELECT_ENCLOSED), "a");
            EXPECT_NAMES(&d, in_lasso(&d, circle, COUNT_OF(circle), FPK_SELECT_VISIBLE), "ab");
        }
    }
}

/* Dividing by a negative w would put each of these in the middle of the screen. */
Test(regions, nothing_is_selected_behind_the_eye_or_outside_the_depth_range) {
    const float depths[] = {-10, 0, 0.5F, 101};
    for (desk d = {0}; desk_next(&d);) {
        for (size_t i = 0; i < COUNT_OF(depths); i++) {
            const float z = -depths[i];
            put(&d, sphere_object(vec(0, 0, z), 0.3F));
            put(&d, box_object(vec(-1, -1, z - 0.1F), vec(1, 1, z + 0.1F)));
            put_triangle(&d, vec(-1, -1, z), vec(1, -1, z), vec(0, 1, z));
            put_line(&d, vec(-1, 0, z), vec(1, 0, z));
            put_point(&d, vec(0, 0, z));
        }
        for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
            EXPECT_NAMES(&d, in_both(&d, screen, mode), "");
        }
        EXPECT(&d, !clicked(&d, 50, 50, 80).found);
        EXPECT(&d, !snap(&d, 50, 50, 80, ANY_SNAP).hit.found);
        if (!d.spec.orthographic) {
            d.spec.far_plane = INFINITY;
            desk_look(&d);
            EXPECT_NAMES(&d, in_both(&d, screen, FPK_SELECT_ENCLOSED), "pqrst");
        }
    }
}

Test(regions, what_crosses_the_near_plane_touches_only_with_the_part_beyond_it) {
    for (desk d = {0}; desk_next(&d);) {
        /* All run from behind the eye into the distance, below the middle of the screen. */
        put_triangle(&d, vec(-3, -2, 10), vec(3, -2, 10), vec(0, -2, -20));
        put_line(&d, vec(0, -1.5F, 10), vec(0, -1.5F, -20));
        put(&d, box_object(vec(-1, -4, -20), vec(1, -3, 10)));
        put(&d, capsule_object(vec(0, -6, 10), vec(0, -6, -20), 0.5F));
        EXPECT_NAMES(&d, in_both(&d, (fpk_rect){0, 50, 100, 50}, FPK_SELECT_TOUCHING), "abcd");
        EXPECT_NAMES(&d, in_both(&d, (fpk_rect){0, 0, 100, 50}, FPK_SELECT_TOUCHING), "");
        EXPECT_NAMES(&d, in_both(&d, (fpk_rect){0, 0, 100, 50}, FPK_SELECT_VISIBLE), "");
        EXPECT_NAMES(&d, in_both(&d, (fpk_rect){-1e6F, -1e6F, 2e6F, 2e6F}, FPK_SELECT_ENCLOSED),
                     "");
    }
}

Test(regions, a_room_around_the_eye_touches_only_where_its_walls_are_in_range) {
    for (desk d = {0}; desk_next(&d);) {
        put(&d, box_object(vec(-50, -50, -50), vec(50, 50, 50)));
        put(&d, sphere_object(vec(0, 0, 0), 60));
        put(&d, box_object(vec(-500, -500, -500), vec(500, 500, 500)));
        put(&d, sphere_object(vec(0, 0, 0), 600));
        EXPECT_NAMES(&d, in_both(&d, middle, FPK_SELECT_TOUCHING), "ab");
        EXPECT_NAMES(&d, in_both(&d, middle, FPK_SELECT_VISIBLE), "a");
    }
}

Test(regions, visible_goes_by_pixel_centres_and_occlusion) {
    for (desk d = {0}; desk_next(&d);) {
        put_card(&d, (fpk_rect){20, 20, 30, 60}, 10);
        put_card(&d, (fpk_rect){35, 40, 10, 10}, 20);           /* hidden */
        put_card(&d, (fpk_rect){35, 55, 15.6F, 1}, 20);         /* one pixel shows */
        put_card(&d, (fpk_rect){60.6F, 40, 0.8F, 10}, 10);      /* between two columns */
        put_card(&d, (fpk_rect){65.4F, 40.4F, 0.2F, 0.2F}, 10); /* on one centre */
        put_card(&d, (fpk_rect){101, 40, 5, 5}, 10);            /* off the screen */
        EXPECT_NAMES(&d, in_both(&d, (fpk_rect){30, 30, 90, 40}, FPK_SELECT_VISIBLE), "ace");
        EXPECT_NAMES(&d, in_both(&d, (fpk_rect){30, 30, 90, 40}, FPK_SELECT_TOUCHING), "abcdef");
        EXPECT_NAMES(&d, in_both(&d, (fpk_rect){30.6F, 30, 0.8F, 9}, FPK_SELECT_VISIBLE), "");
        EXPECT_NAMES(&d, in_both(&d, (fpk_rect){60, 35, 5.5F, 5.5F}, FPK_SELECT_VISIBLE), "e");
    }
}

Test(regions, wires_and_points_are_visible_on_a_face_but_not_behind_it) {
    for (desk d = {0}; desk_next(&d);) {
        put_card(&d, (fpk_rect){20, 20, 40, 60}, 10);
        put_line(&d, at(&d, 35, 40, 10), at(&d, 55, 45, 10));
        put_point(&d, at(&d, 40, 60, 10));
        put_line(&d, at(&d, 35, 40, 10.01F), at(&d, 55, 45, 10.01F));
        put_point(&d, at(&d, 40, 60, 10.01F));
        put_line(&d, at(&d, 35, 50, 20), at(&d, 62, 50, 20)); /* its end shows */
        EXPECT_NAMES(&d, in_both(&d, middle, FPK_SELECT_VISIBLE), "abcf");
        EXPECT_NAMES(&d, in_both(&d, (fpk_rect){30, 30, 29, 40}, FPK_SELECT_VISIBLE), "abc");
    }
}

Test(regions, an_object_with_no_area_is_never_selected) {
    for (desk d = {0}; desk_next(&d);) {
        const fpk_vec3 center = vec(0, 0, -10);
        const model_object box = box_object(vec(-1, -1, -1), vec(1, 1, 1));
        put(&d, object_under(box, matrix_placed(matrix_scaling(vec(0, 0, 0)), center)));
        put(&d, object_under(box, matrix_placed(matrix_scaling(vec(1, 0, 0)), center)));
        put(&d, box_object(center, vec(1, 0, -10)));
        put(&d, sphere_object(center, 0));
        put_triangle(&d, center, vec(1, 0, -10), vec(2, 0, -10));
        put_mesh(&d, geometry_blank(0, 0), matrix_identity());
        EXPECT(&d, !clicked(&d, 51, 51, 9).found);
        EXPECT(&d, !snap(&d, 51, 51, 9, ANY_SNAP).hit.found);
        put(&d, object_under(box, matrix_placed(matrix_scaling(vec(1, 1, 0)), center)));
        for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
            EXPECT_NAMES(&d, in_both(&d, middle, mode), "g");
            EXPECT_NAMES(&d, in_both(&d, (fpk_rect){50.4F, 0, 50, 100}, mode),
                         mode == FPK_SELECT_ENCLOSED ? "" : "g");
        }
    }
}

Test(regions, a_short_list_gets_the_first_objects_and_the_whole_count) {
    for (desk d = {0}; desk_next(&d);) {
        put_chips(&d, (fpk_vec2[]){{60, 60}, {40, 40}, {50, 50}}, 3);
        for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
            fpk_object objects[3] = {0};
            size_t count = 0;
            require_ok(fpk_scene_select_rect(d.world.scene, &d.camera, middle, mode, NULL, NULL, 0,
                                             &count));
            EXPECT(&d, count == 3);
            require_ok(fpk_scene_select_rect(d.world.scene, &d.camera, middle, mode, NULL, objects,
                                             2, &count));
            EXPECT(&d, count == 3 && objects[2] == 0);
            EXPECT(&d, objects[0] == d.world.objects[0].handle &&
                           objects[1] == d.world.objects[1].handle);
        }
    }
}

Test(regions, a_round_shape_drawn_out_to_a_needle_keeps_its_width) {
    for (int power = 3; power <= 9; power += 3) {
        for (desk d = {0}; desk_next(&d);) {
            /* Each is an upright tube of radius 6 at depth 10, as far as the screen shows. */
            const matrix needle =
                matrix_placed(matrix_scaling(vec(1, powf(10, (float)power), 1)), vec(0, 0, -10));
            put(&d, object_under(sphere_object(vec(0, 0, 0), 6), needle));
            put(&d, object_under(capsule_object(vec(0, -1, 0), vec(0, 2, 0), 6), needle));
            const float edge = d.spec.orthographic ? 80 : 87.5F;
            EXPECT_NAMES(&d, in_both(&d, (fpk_rect){edge - 0.01F, 40, 9, 9}, FPK_SELECT_TOUCHING),
                         "ab");
            EXPECT_NAMES(&d, in_both(&d, (fpk_rect){edge + 0.01F, 40, 9, 9}, FPK_SELECT_TOUCHING),
                         "");
        }
    }
}

/* Floats settle most instances of a mesh, and must leave the rest undecided when they overflow. */
Test(regions, instances_are_told_apart_at_any_scale) {
    const fpk_vec3 diamond[] = {{1, 0, 0},  {0, 1, 0},  {-1, 0, 0},
                                {-1, 0, 0}, {0, -1, 0}, {1, 0, 0}};
    for (int power = -30; power <= 30; power += 10) {
        for (desk d = {0}; desk_next(&d);) {
            const float size = powf(10, (float)power);
            /* A diamond that is turned into a square, so that its box is too wide to decide. */
            const matrix shrink = {{1 / size, 1 / size, 0, 0, -1 / size, 1 / size, 0, 0, 0, 0,
                                    1 / size, 0, 0, 0, 0, 1}};
            geometry square = geometry_from(diamond, 6, FPK_TRIANGLES);
            geometry_move(&square, size, vec(0, 0, 0));
            put_mesh(&d, square, matrix_placed(shrink, at(&d, 70, 50, 10)));
            const float columns[] = {30,     74.99F, 75.01F, 64.99F, 65.01F,
                                     25.01F, 24.99F, 35.01F, 34.99F};
            for (size_t i = 0; i < COUNT_OF(columns); i++) {
                put(&d,
                    object_under(newest(&d), matrix_placed(shrink, at(&d, columns[i], 50, 10))));
            }
            EXPECT_NAMES(&d, in_both(&d, middle, FPK_SELECT_TOUCHING), "abcefgij");
            EXPECT_NAMES(&d, in_both(&d, middle, FPK_SELECT_ENCLOSED), "ei");
        }
    }
}
