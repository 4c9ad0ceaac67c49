/* The brush and the non-zero lasso, and what locks, draw styles and caps do to any region. */
#include "pixel_scene.h"

#include <float.h>

#define EXPECT_MODES(scene, area, touching, enclosed, visible)                                     \
    (EXPECT_NAMES(scene, in_region(scene, area, FPK_SELECT_TOUCHING), touching),                   \
     EXPECT_NAMES(scene, in_region(scene, area, FPK_SELECT_ENCLOSED), enclosed),                   \
     EXPECT_NAMES(scene, in_region(scene, area, FPK_SELECT_VISIBLE), visible))

static fpk_region lasso(const fpk_vec2 *points, size_t count) {
    return (fpk_region){.shape = FPK_REGION_LASSO, .points = points, .point_count = count};
}

static fpk_region brush(const fpk_vec2 *points, size_t count, float radius) {
    return (fpk_region){
        .shape = FPK_REGION_BRUSH, .radius = radius, .points = points, .point_count = count};
}

/* Each of the three shapes reaches from x = 40 to x = 60 in the row y = 50, and no further. */
static fpk_region middle_region(uint32_t shape) {
    static const fpk_vec2 diamond[] = {{40, 50}, {50, 35}, {60, 50}, {50, 65}};
    static const fpk_vec2 stroke[] = {{50, 45}, {50, 55}};
    const fpk_region shapes[] = {
        {.rect = {40, 35, 20, 30}}, lasso(diamond, 4), brush(stroke, 2, 10)};
    return shapes[shape];
}

Test(region_shapes, a_lasso_that_circles_an_object_one_and_three_quarter_times_selects_it) {
    fpk_vec2 points[71];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        const float angle = 6.2831853F * (float)i / 40, radius = 40 - (float)i / 7;
        points[i] = (fpk_vec2){50 + radius * cosf(angle), 50 + radius * sinf(angle)};
    }
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){45, 45, 10, 10}, 10);
        add_quad(&scene, (fpk_rect){16, 48, 20, 4}, 10); /* the inner turn passes over it */
        add_quad(&scene, (fpk_rect){0, 0, 10, 10}, 10);
        EXPECT_MODES(&scene, lasso(points, COUNT_OF(points)), "ab", "ab", "ab");
        EXPECT_NAMES(&scene, in_lasso(&scene, points, COUNT_OF(points), FPK_SELECT_TOUCHING), "b");
    }
}

Test(region_shapes, a_lasso_fills_both_loops_of_an_eight_and_not_a_loop_that_unwinds) {
    const fpk_vec2 eight[] = {{10, 10}, {90, 90}, {90, 10}, {10, 90}};
    const fpk_vec2 ring[] = {{10, 10}, {90, 10}, {90, 90}, {10, 90}, {10, 10},
                             {40, 40}, {40, 60}, {60, 60}, {60, 40}, {40, 40}};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){15, 45, 10, 10}, 10);
        add_quad(&scene, (fpk_rect){75, 45, 10, 10}, 10);
        add_quad(&scene, (fpk_rect){48, 42, 4, 3}, 10);
        add_quad(&scene, (fpk_rect){20, 20, 10, 10}, 10); /* under the way in and out */
        EXPECT_MODES(&scene, lasso(eight, 4), "abd", "ab", "abd");
        EXPECT_MODES(&scene, lasso(ring, COUNT_OF(ring)), "abd", "abd", "abd");
    }
}

Test(region_shapes, a_lasso_may_go_round_the_same_pixels_twice) {
    const fpk_vec2 twice[] = {{20, 20}, {80, 20}, {80, 80}, {20, 80}, {20, 20},
                              {50, 20}, {80, 20}, {80, 80}, {20, 80}};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){21, 21, 58, 58}, 10);
        EXPECT_MODES(&scene, lasso(twice, COUNT_OF(twice)), "a", "a", "a");
    }
}

Test(region_shapes, a_brush_of_one_point_is_a_disc) {
    const fpk_vec2 still[] = {{50, 50}, {50, 50}, {50, 50}};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_point(&scene, point_at(&scene, 50 + 0.6F * 19.93F, 50 - 0.8F * 19.93F, 10));
        add_point(&scene, point_at(&scene, 50 + 0.6F * 20.07F, 50 + 0.8F * 20.07F, 10));
        add_quad(&scene, (fpk_rect){31, 31, 4, 4}, 10); /* in a corner of the disc's bounds */
        add_quad(&scene, (fpk_rect){20, 48, 15, 4}, 10);
        EXPECT_MODES(&scene, brush(still, 1, 20), "ad", "a", "ad");
        EXPECT_MODES(&scene, brush(still, 3, 20), "ad", "a", "ad");
    }
}

Test(region_shapes, a_brush_encloses_what_only_several_passes_cover_and_leaves_a_hole_open) {
    const fpk_vec2 passes[] = {{20, 40}, {80, 40}, {80, 50}, {20, 50}, {20, 60}, {80, 60}};
    const fpk_vec2 ring[] = {{30, 40}, {70, 40}, {70, 60}, {30, 60}, {30, 40}};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){30, 37, 40, 26}, 10);
        add_quad(&scene, (fpk_rect){48, 48, 4, 4}, 5);
        EXPECT_MODES(&scene, brush(passes, COUNT_OF(passes), 6), "ab", "ab", "ab");
        EXPECT_MODES(&scene, brush(passes, COUNT_OF(passes), 4.5F), "ab", "b", "ab");
        EXPECT_MODES(&scene, brush(ring, COUNT_OF(ring), 6), "a", "", "a");
    }
}

Test(region_shapes, a_locked_object_hides_and_is_never_selected) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){48, 48, 4, 4}, 20);
        add_line(&scene, point_at(&scene, 47, 50, 5), point_at(&scene, 53, 50, 5));
        for (int i = 0; i < 2; i++) {
            i == 0 ? add_quad(&scene, (fpk_rect){46, 46, 8, 8}, 10)
                   : add_point(&scene, point_at(&scene, 50, 50, 3));
            tracked_object locked = last_object(&scene);
            locked.desc.layer = 5;
            locked.desc.pixel_radius = 3;
            replace_object(&scene, locked);
        }
        scene.query.blocking_layers = 1 << 5;
        for (uint32_t shape = 0; shape < 3; shape++) {
            EXPECT_MODES(&scene, middle_region(shape), "ab", "ab", "b");
        }
        EXPECT_NAMES(&scene, in_lasso(&scene, middle_region(1).points, 4, FPK_SELECT_VISIBLE), "b");
    }
}

Test(region_shapes, wide_points_and_lines_touch_by_their_rims_and_are_enclosed_by_their_centres) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_point(&scene, point_at(&scene, 90, 50, 10));
        style_last(&scene, 30.1F, 0);
        add_point(&scene, point_at(&scene, 90, 50, 10));
        style_last(&scene, 29.9F, 0);
        add_line(&scene, point_at(&scene, 37, 5, 10), point_at(&scene, 37, 95, 10));
        style_last(&scene, 3.5F, 0);
        add_line(&scene, point_at(&scene, 37, 5, 10), point_at(&scene, 37, 95, 10));
        style_last(&scene, 2.5F, 0);
        add_point(&scene, point_at(&scene, 50, 50, 10));
        style_last(&scene, FLT_MAX, 0);
        add_point(&scene, point_at(&scene, 110, 50, 10)); /* off the screen */
        style_last(&scene, 60, 0);
        add_point(&scene, point_at(&scene, 50, 50, 200)); /* past the far plane */
        style_last(&scene, 60, 0);
        for (uint32_t shape = 0; shape < 3; shape++) {
            EXPECT_MODES(&scene, middle_region(shape), "acef", "e", "ace");
        }
    }
}

Test(region_shapes, a_depth_bias_shows_through_a_surface_by_that_much) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){0, 0, 100, 100}, 10);
        for (int i = 0; i < 2; i++) {
            add_point(&scene, point_at(&scene, 50, 50, 15));
            style_last(&scene, 0, i == 0 ? 5.01F : 4.99F);
            add_line(&scene, point_at(&scene, 49, 49, 15), point_at(&scene, 51, 51, 15));
            style_last(&scene, 2, i == 0 ? FLT_MAX : 4.99F);
        }
        for (uint32_t shape = 0; shape < 3; shape++) {
            EXPECT_MODES(&scene, middle_region(shape), "abcde", "bcde", "abc");
        }
    }
}

Test(region_shapes, a_cap_is_seen_and_hides_what_is_in_the_solid) {
    const fpk_plane cut = {{0, 0, -1}, -10};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_object(&scene, box_object(vec(-9, -9, -20), vec(9, 9, 5))); /* it holds the eye */
        add_quad(&scene, (fpk_rect){30, 30, 40, 40}, 15);
        add_point(&scene, point_at(&scene, 50, 50, 12));
        add_point(&scene, point_at(&scene, 50, 50, 10));
        for (uint32_t i = 0; i < 6; i++) {
            scene.query = (fpk_query){
                .clip_planes = &cut, .clip_plane_count = 1, .cull_back_faces = i % 2 == 0};
            EXPECT_NAMES(&scene, in_region(&scene, middle_region(i / 2), FPK_SELECT_VISIBLE),
                         "bcd");
            scene.query.cap_sections = true;
            EXPECT_NAMES(&scene, in_region(&scene, middle_region(i / 2), FPK_SELECT_VISIBLE), "ad");
        }
    }
}
