/* Clicks and snaps on points and lines that have a pixel radius or a depth bias. */
#include "pixel_scene.h"

#include <float.h>

Test(draw_styles, a_wide_point_or_line_reaches_that_much_further) {
    const float radii[] = {0.5F, 4, 4.5F, 20, 21, 300};
    for (size_t i = 0; i < 2 * COUNT_OF(radii); i++) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            const fpk_vec3 ends[] = {point_at(&scene, 50, 50, 10), point_at(&scene, 50, 10, 10)};
            add_mesh(&scene, geometry_from(ends, 1 + i % 2, i % 2 ? FPK_LINES : FPK_POINTS),
                     matrix_identity());
            const float rim = 50 + radii[i / 2];
            style_last(&scene, radii[i / 2], 0);
            EXPECT(&scene, is_at(clicked(&scene, 50, rim + 2.99F, 3), ends[0]));
            EXPECT(&scene, is_at(snap(&scene, rim - 0.01F, 50, 0, FPK_SNAP_VERTEX).hit, ends[0]));
            EXPECT(&scene, !clicked(&scene, 50, rim + 3.01F, 3).found);
            EXPECT(&scene, !snap(&scene, rim + 0.01F, 50, 0, ANY_SNAP).hit.found);
        }
    }
}

Test(draw_styles, the_nearer_rim_wins_and_then_the_nearer_depth) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_object icon = add_point(&scene, point_at(&scene, 40, 50, 10));
        style_last(&scene, 10, 0);
        const fpk_object dot = add_point(&scene, point_at(&scene, 51, 50, 20));
        style_last(&scene, 3, 0);
        const fpk_object plain = add_point(&scene, point_at(&scene, 27, 50, 5));
        EXPECT(&scene, clicked(&scene, 49.5F, 50, 8).object == icon);
        EXPECT(&scene, clicked(&scene, 50.5F, 50, 8).object == dot);
        EXPECT(&scene, clicked(&scene, 29, 50, 8).object == icon);
        EXPECT(&scene, clicked(&scene, 28, 50, 8).object == plain);
    }
}

/* Returns the least t of the points that are drawn within that many pixels of the cursor. */
static float nearest_within(const pixel_scene *scene, const geometry *cloud, fpk_vec2 cursor,
                            float pixels) {
    const fpk_vec3 step = point_at(scene, 55, 55, 10); /* a unit right, and a unit down */
    float nearest = INFINITY;
    for (size_t i = 0; i < cloud->vertex_count; i++) {
        const fpk_vec3 p = cloud->vertices[i];
        const float scale = scene->spec.orthographic ? 5 : -50 / p.z;
        if (hypotf(50 + scale * p.x / step.x - cursor.x, 50 + scale * p.y / step.y - cursor.y) <
            pixels) {
            nearest = fminf(nearest,
                            scene->spec.orthographic ? -p.z - 1 : (float)vec3l_length(to_vec3l(p)));
        }
    }
    return nearest;
}

Test(draw_styles, a_ball_of_200k_points_gives_its_near_side) {
    rng random = {1};
    geometry ball = geometry_blank(200000, 200000);
    ball.topology = FPK_POINTS;
    for (size_t i = 0; i < ball.vertex_count; i++) {
        ball.vertices[i] = vec_add(vec_scale(rng_direction(&random), 4), vec(0, 0, -10));
    }
    require_ok(geometry_build(&ball, NULL));
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_object(&scene, mesh_object(&ball));
        style_last(&scene, 1.5F, 0);
        for (int i = 0; i < 40; i++) {
            const fpk_vec2 cursor = {rng_range(&random, 40, 60), 45 + (float)i / 4};
            const fpk_hit hit = clicked(&scene, cursor.x, cursor.y, 8);
            EXPECT(&scene, hit.found && hit.position.z > -8);
            EXPECT(&scene, i > 0 || hit.t < nearest_within(&scene, &ball, cursor, 1.499F) + 1e-5F);
            EXPECT(&scene, i > 0 || hit.t > nearest_within(&scene, &ball, cursor, 1.501F) - 1e-5F);
        }
    }
    geometry_free(&ball);
}

Test(draw_styles, an_icon_is_clicked_where_it_shows_though_its_middle_is_hidden_or_off_screen) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_object wall = add_quad(&scene, (fpk_rect){10, 10, 40, 80}, 5);
        const fpk_object icon = add_point(&scene, point_at(&scene, 45, 50, 10));
        style_last(&scene, 16, 0);
        const fpk_object outside = add_point(&scene, point_at(&scene, 110, 50, 10));
        style_last(&scene, 16, 0);
        EXPECT(&scene, clicked(&scene, 55, 50, 2).object == icon);
        EXPECT(&scene, clicked(&scene, 45, 50, 2).object == wall);
        EXPECT(&scene, !clicked(&scene, 62, 50, 2).found);
        EXPECT(&scene, clicked(&scene, 96, 50, 0).object == outside);
    }
}

/* So many points are hidden that whole AABBs are culled, by the wall's faces or by its pixels. */
Test(draw_styles, culling_spares_the_one_styled_point_among_many_hidden_ones) {
    rng random = {2};
    for (int round = 0; round < 2; round++) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            add_object(&scene, round ? sphere_object(vec(0, 0, -10), 6)
                                     : box_object(vec(-6, -6, -9), vec(6, 6, -4)));
            geometry dust = geometry_soup(&random, FPK_POINTS, 2000, 0);
            geometry_move(&dust, 1, vec(0, 0, -20));
            add_mesh(&scene, dust, matrix_identity());
            const fpk_object deep = add_point(&scene, point_at(&scene, 57, 50, 30));
            style_last(&scene, 0, 27);
            EXPECT(&scene, clicked(&scene, 50, 50, 8).object == deep);
            EXPECT(&scene, snap(&scene, 50, 50, 8, FPK_SNAP_VERTEX).hit.object == deep);
            style_last(&scene, 0, 20);
            EXPECT(&scene, clicked(&scene, 50, 50, 8).user_data == 'a');
        }
    }
}

Test(draw_styles, a_line_shows_through_a_wall_by_its_bias_and_no_more) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_object wall = add_quad(&scene, (fpk_rect){10, 10, 80, 80}, 10);
        const fpk_object wire =
            add_line(&scene, point_at(&scene, 50, 20, 12), point_at(&scene, 50, 80, 12));
        const float biases[] = {0, 1.99F, 2.01F, 50, FLT_MAX};
        for (size_t i = 0; i < COUNT_OF(biases); i++) {
            style_last(&scene, 0, biases[i]);
            const fpk_hit hit = clicked(&scene, 52, 50, 4);
            EXPECT(&scene, hit.object == (i < 2 ? wall : wire));
            EXPECT(&scene, i < 2 || is_at(hit, point_at(&scene, 50, 50, 12)));
        }
    }
}

static fpk_vec3 on_cylinder(size_t step, size_t steps, float y) {
    const float angle = 6.2831853F * (float)(step % steps) / (float)steps;
    return vec(4 * sinf(angle), y, 4 * cosf(angle) - 10);
}

Test(draw_styles, a_20_piece_loop_on_a_24_sided_cylinder_is_clicked_all_along_its_front) {
    fpk_vec3 sides[24 * 6], loop[20 * 2];
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        static const size_t corners[] = {0, 1, 3, 0, 3, 2};
        sides[i] = on_cylinder(i / 6 + corners[i % 6] % 2, 24, corners[i % 6] < 2 ? -3 : 3);
    }
    for (size_t i = 0; i < COUNT_OF(loop); i++) {
        loop[i] = on_cylinder((i + 1) / 2, 20, 0);
    }
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_mesh(&scene, geometry_from(sides, COUNT_OF(sides), FPK_TRIANGLES), matrix_identity());
        const fpk_object edges =
            add_mesh(&scene, geometry_from(loop, COUNT_OF(loop), FPK_LINES), matrix_identity());
        size_t found[2] = {0};
        for (size_t biased = 0; biased < 2; biased++) {
            style_last(&scene, 0, biased ? 0.1F : 0);
            for (int i = 0; i < 100; i++) {
                const fpk_hit hit = clicked(&scene, 35 + 0.3F * (float)i, 50.2F, 0.5F);
                found[biased] += hit.object == edges && hit.position.z > -10;
            }
        }
        EXPECT(&scene, found[0] < 70 && found[1] == 100);
    }
}

Test(draw_styles, the_largest_pixel_radius_covers_everything) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_object wall = add_quad(&scene, (fpk_rect){10, 10, 80, 80}, 10);
        const fpk_object wire =
            add_line(&scene, point_at(&scene, 20, 20, 20), point_at(&scene, 30, 20, 20));
        style_last(&scene, FLT_MAX, 0);
        EXPECT(&scene, clicked(&scene, 50, 50, 8).object == wall);
        EXPECT(&scene, clicked(&scene, 95, 95, FLT_MAX).object == wire);
    }
}
