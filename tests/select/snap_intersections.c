/* Snaps to intersections, on scenes whose answers can be read off. */
#include "pixel_scene.h"

enum { ALL_SNAPS = ANY_SNAP | FPK_SNAP_INTERSECTION };

static const fpk_vec3 crossing = {1, 1, -10};

static bool finds_intersection(const pixel_scene *scene, fpk_vec3 point) {
    return is_snap(snap_beside(scene, point, 6, ALL_SNAPS), FPK_SNAP_INTERSECTION, point);
}

static void add_crossing_lines(pixel_scene *scene, float gap) {
    add_line(scene, vec(-5, -2, -10), vec(7, 4, -10));
    add_line(scene, vec(1, -6, -13.5F + gap), vec(1, 5, -8 + gap));
}

Test(snap_intersections, two_lines_that_cross_give_the_crossing_before_a_midpoint) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_crossing_lines(&scene, 0);
        EXPECT(&scene, finds_intersection(&scene, crossing));
        EXPECT(&scene, snap_beside(&scene, crossing, 6, ANY_SNAP).kind == FPK_SNAP_MIDPOINT);
        add_point(&scene, vec(1.5F, 1.5F, -10));
        EXPECT(&scene, snap_beside(&scene, crossing, 6, ALL_SNAPS).kind == FPK_SNAP_VERTEX);
    }
}

Test(snap_intersections, lines_meet_within_their_rounding_and_not_where_they_only_look_to) {
    static const float gaps[] = {2e-6F, 1e-4F, 1};
    for (size_t i = 0; i < COUNT_OF(gaps); i++) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            add_crossing_lines(&scene, gaps[i]);
            EXPECT(&scene,
                   snap_beside(&scene, crossing, 6, FPK_SNAP_INTERSECTION).hit.found == (i == 0));
        }
    }
}

Test(snap_intersections, lines_of_one_mesh_cross_too_and_overlapping_ones_do_not) {
    static const fpk_vec3 ends[] = {{-5, 1, -10}, {5, 1, -10},  {1, -4, -10},
                                    {1, 5, -10},  {-3, 1, -10}, {-7, 1, -10}};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_mesh(&scene, geometry_from(ends, COUNT_OF(ends), FPK_LINES), matrix_identity());
        EXPECT(&scene, finds_intersection(&scene, crossing));
        EXPECT(&scene, !snap_beside(&scene, vec(-4, 1, -10), 10, FPK_SNAP_INTERSECTION).hit.found);
    }
}

Test(snap_intersections, an_edge_pierces_every_kind_of_surface) {
    for (int shape = 0; shape < 5; shape++) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            const fpk_object line = add_line(&scene, vec(-2, 1, -13), vec(5, 1, -6));
            const tracked_object solids[] = {
                box_object(vec(-4, -4, -15), vec(4, 4, -10)), sphere_object(vec(1, 1, -13), 3),
                capsule_object(vec(1, -3, -12), vec(1, 3, -12), 2),
                object_under(box_object(vec(-4, -4, -1), vec(4, 4, 1)),
                             matrix_placed(matrix_scaling(vec(1, 1, 0)), vec(0, 0, -10)))};
            if (shape < 4) {
                add_object(&scene, solids[shape]);
            } else {
                add_quad(&scene, (fpk_rect){20, 25, 60, 60}, 10);
            }
            EXPECT(&scene, finds_intersection(&scene, crossing));
            const fpk_hit hit = snap_beside(&scene, crossing, 6, ALL_SNAPS).hit;
            EXPECT(&scene, hit.object == line && fabsf(hit.u - 3 / 7.0F) < 1e-6F);
        }
    }
}

Test(snap_intersections, a_line_on_a_face_meets_its_border_and_not_its_diagonal) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){20, 20, 60, 60}, 10);
        add_line(&scene, point_at(&scene, 5, 40, 10), point_at(&scene, 70, 40, 10));
        EXPECT(&scene, finds_intersection(&scene, point_at(&scene, 20, 40, 10)));
        EXPECT(&scene, !snap(&scene, 40, 40, 15, FPK_SNAP_INTERSECTION).hit.found);
    }
}

Test(snap_intersections, one_that_is_hidden_or_is_with_what_is_left_out_does_not_count) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_crossing_lines(&scene, 0);
        tracked_object second = last_object(&scene);
        second.desc.layer = 1;
        replace_object(&scene, second);
        const fpk_query filters[] = {{.ignore_layers = 2},
                                     {.blocking_layers = 2},
                                     {.ignore_objects = &second.handle, .ignore_object_count = 1}};
        for (size_t i = 0; i < COUNT_OF(filters); i++) {
            scene.query = filters[i];
            EXPECT(&scene, !snap_beside(&scene, crossing, 6, FPK_SNAP_INTERSECTION).hit.found);
        }
        scene.query = (fpk_query){0};
        add_quad(&scene, (fpk_rect){10, 10, 80, 80}, 5);
        EXPECT(&scene, !snap_beside(&scene, crossing, 6, FPK_SNAP_INTERSECTION).hit.found);
        scene.query.x_ray = true;
        EXPECT(&scene, finds_intersection(&scene, crossing));
    }
}
