/* Snapping, on scenes whose answers can be read off. */
#include "pixel_scene.h"

enum { ON_EDGES = FPK_SNAP_MIDPOINT | FPK_SNAP_EDGE };

static const fpk_rect quad = {20, 20, 60, 60};

Test(snaps, the_first_kind_that_is_allowed_and_within_the_radius_wins) {
    for (int is_box = 0; is_box < 2; is_box++) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            if (is_box) {
                add_object(&scene, box_object(vec(-6, -6, -11), vec(6, 6, -10)));
            } else {
                add_quad(&scene, quad, 10);
            }
            /* The cursor is 1 from the edge, about 10 from its middle, and about 20 from its end.
             */
            const fpk_vec3 places[] = {point_at(&scene, 20, 20, 10), point_at(&scene, 50, 20, 10),
                                       point_at(&scene, 40, 20, 10), point_at(&scene, 40, 21, 10)};
            const float radii[] = {25, 15, 5, 0.5F};
            for (uint32_t first = 0; first < 4; first++) {
                const fpk_snap_kind kind = (fpk_snap_kind)(1U << first);
                EXPECT(&scene,
                       is_snap(snap(&scene, 40, 21, radii[first], ANY_SNAP), kind, places[first]));
                EXPECT(&scene, is_snap(snap(&scene, 40, 21, 25, kind), kind, places[first]));
                EXPECT(&scene, is_snap(snap(&scene, 40, 21, 25, ANY_SNAP & ~(kind - 1)), kind,
                                       places[first]));
            }
            const snapped none = snap(&scene, 40, 21, 25, 0);
            EXPECT(&scene, !none.hit.found && none.kind == 0);
        }
    }
}

Test(snaps, a_vertex_is_given_exactly) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_vec2 pixels[] = {{20.3F, 30.1F}, {70.7F, 25.9F}, {45.1F, 80.3F}};
        fpk_vec3 corners[3];
        for (size_t i = 0; i < 3; i++) {
            corners[i] = point_at(&scene, pixels[i].x, pixels[i].y, 7.3F * (float)(i + 1));
        }
        add_triangle(&scene, corners[0], corners[1], corners[2]);
        for (size_t i = 0; i < 3; i++) {
            const fpk_hit hit = snap(&scene, pixels[i].x + 2, pixels[i].y - 3, 8, ANY_SNAP).hit;
            EXPECT(&scene, vec3l_distance(to_vec3l(hit.position), to_vec3l(corners[i])) == 0);
            EXPECT(&scene, hit.u == (float)(i == 1) && hit.v == (float)(i == 2));
        }
    }
}

Test(snaps, a_midpoint_is_the_middle_in_space_and_not_on_the_screen) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_line(&scene, vec(-4, 0, -5), vec(8, 0, -35));
        const snapped middle = snap(&scene, 50, 50, 30, FPK_SNAP_MIDPOINT);
        EXPECT(&scene, is_snap(middle, FPK_SNAP_MIDPOINT, vec(2, 0, -20)) && middle.hit.u == 0.5F);
    }
}

Test(snaps, each_shape_offers_only_the_kinds_that_it_has) {
    const uint32_t offered[] = {FPK_SNAP_VERTEX, FPK_SNAP_VERTEX | ON_EDGES, FPK_SNAP_SURFACE,
                                FPK_SNAP_SURFACE};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_point(&scene, point_at(&scene, 20, 50, 10));
        add_line(&scene, point_at(&scene, 40, 48, 10), point_at(&scene, 40, 52, 10));
        add_object(&scene, sphere_object(point_at(&scene, 60, 50, 10), 0.3F));
        add_object(&scene, capsule_object(point_at(&scene, 80, 49, 10),
                                          point_at(&scene, 80, 51, 10), 0.3F));
        for (size_t i = 0; i < COUNT_OF(offered); i++) {
            for (uint32_t kind = 1; kind <= FPK_SNAP_SURFACE; kind *= 2) {
                EXPECT(&scene,
                       snap(&scene, 20 * (float)i + 24, 50, 8, kind).kind == (offered[i] & kind));
            }
        }
    }
}

Test(snaps, hidden_features_are_passed_over_for_visible_ones) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){50, 50, 6, 6}, 20);
        EXPECT(&scene, is_snap(snap(&scene, 51, 51, 20, ANY_SNAP), FPK_SNAP_VERTEX,
                               point_at(&scene, 50, 50, 20)));
        const fpk_object wall = add_quad(&scene, (fpk_rect){40, 40, 50, 50}, 10);
        EXPECT(&scene, is_snap(snap(&scene, 51, 51, 20, ANY_SNAP), FPK_SNAP_VERTEX,
                               point_at(&scene, 40, 40, 10)));
        const snapped inner = snap(&scene, 51, 51, 8, ANY_SNAP);
        EXPECT(&scene, inner.kind == FPK_SNAP_SURFACE && inner.hit.object == wall);
    }
}

/* The sheet's cells are 12 pixels wide, and its right border is at column 80. */
Test(snaps, a_point_shows_on_a_fine_mesh_or_just_past_its_border_but_not_behind_it) {
    const struct {
        float column, depth;
        bool shows;
    } points[] = {{80.01F, 50, true}, {79.99F, 50, false}, {77, 10, true}, {77, 10.002F, false}};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            add_mesh(&scene, geometry_grid(5),
                     matrix_placed(matrix_scaling(vec(6, 6, 6)), vec(0, 0, -10)));
            const fpk_object point =
                add_point(&scene, point_at(&scene, points[i].column, 50, points[i].depth));
            const fpk_hit hit =
                snap(&scene, 76, 50, points[i].column - 75.95F, FPK_SNAP_VERTEX).hit;
            EXPECT(&scene, hit.object == (points[i].shows ? point : 0));
        }
    }
}

Test(snaps, the_far_corners_of_a_solid_are_hidden_by_the_solid_itself) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_mesh(&scene, geometry_cube(1),
                 matrix_placed(matrix_scaling(vec(4, 4, 5)), vec(0, 0, -15)));
        const float far_corner = scene.spec.orthographic ? 30 : 40;
        EXPECT(&scene, is_at(snap(&scene, far_corner, far_corner, 20, FPK_SNAP_VERTEX).hit,
                             point_at(&scene, 30, 30, 10)));
        EXPECT(&scene, is_at(snap(&scene, 45, far_corner, 12, FPK_SNAP_EDGE).hit,
                             point_at(&scene, 45, 30, 10)));
    }
}

/* The square from -1 to 1 in the plane z = 0, triangulated in the ways that files do. */
static geometry flat_square(int way) {
    static const fpk_vec3 repeated[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0},
                                        {-1, -1, 0}, {1, 1, 0},  {-1, 1, 0}};
    static const fpk_vec3 miswound[] = {{-1, -1, 0},   {1, -1, 0},  {1, 1, 0},
                                        {1, 1, -0.0F}, {-1, -1, 0}, {-1, 1, 0}};
    static const fpk_vec3 t_junction[] = {{-1, -1, 0},       {1, -1, 0},        {1, 1, 0},
                                          {-1, -1, 0},       {0.25F, 0.25F, 0}, {-1, 1, 0},
                                          {0.25F, 0.25F, 0}, {1, 1, 0},         {-1, 1, 0}};
    static const fpk_vec3 with_sliver[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0},
                                           {-1, -1, 0}, {0, 0, 0},  {1, 1, 0},
                                           {-1, -1, 0}, {1, 1, 0},  {-1, 1, 0}};
    const fpk_vec3 *soups[] = {repeated, miswound, t_junction, with_sliver};
    return way < 4 ? geometry_from(soups[way], way < 2 ? 6 : 9, FPK_TRIANGLES)
                   : geometry_grid(way == 4 ? 1 : 7);
}

Test(snaps, the_diagonals_of_a_flat_face_are_not_edges) {
    for (int way = 0; way < 6; way++) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            add_mesh(&scene, flat_square(way),
                     matrix_placed(matrix_scaling(vec(6, 6, 6)), vec(0, 0, -10)));
            EXPECT(&scene, !snap(&scene, 50, 50, 29, ON_EDGES).hit.found);
            EXPECT(&scene,
                   snap(&scene, 50, 50, 29, ON_EDGES | FPK_SNAP_SURFACE).kind == FPK_SNAP_SURFACE);
            EXPECT(&scene, is_snap(snap(&scene, 26, 25, 8, FPK_SNAP_EDGE), FPK_SNAP_EDGE,
                                   point_at(&scene, 26, 20, 10)));
            EXPECT(&scene, is_snap(snap(&scene, 75, 26, 8, FPK_SNAP_EDGE), FPK_SNAP_EDGE,
                                   point_at(&scene, 80, 26, 10)));
        }
    }
}

Test(snaps, a_face_stays_flat_when_its_vertices_are_turned_and_rounded) {
    rng random = {3};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const matrix turn = matrix_then(matrix_scaling(vec(3, 3, 3)), random_rotation(&random));
        const matrix placed = matrix_placed(turn, vec(0, 0, -10));
        geometry cube = geometry_cube(3);
        for (size_t i = 0; i < cube.vertex_count; i++) {
            cube.vertices[i] = to_vec3(matrix_point(&placed, to_vec3l(cube.vertices[i])));
        }
        add_mesh(&scene, cube, matrix_identity());
        for (int i = 0; i < 50; i++) {
            const fpk_vec2 cursor = random_cursor(&random, quad);
            const fpk_hit hit =
                snap(&scene, cursor.x, cursor.y, 60, i % 2 ? FPK_SNAP_EDGE : FPK_SNAP_MIDPOINT).hit;
            const vec3l offset = to_vec3l(vec_sub(hit.position, vec(0, 0, -10)));
            int faces = 0;
            for (int axis = 0; axis < 3; axis++) {
                const vec3l along = matrix_vector(&turn, (vec3l){axis == 0, axis == 1, axis == 2});
                faces += fabsl(fabsl(vec3l_dot(offset, along)) / 9 - 1) < 1e-5L;
            }
            EXPECT(&scene, hit.found && faces >= 2);
        }
    }
}

Test(snaps, a_fold_is_an_edge_however_shallow_it_looks) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        geometry folded = flat_square(0);
        folded.vertices[5].z = -0.02F; /* 0.8 degrees */
        add_mesh(&scene, folded, matrix_placed(matrix_scaling(vec(6, 6, 6)), vec(0, 0, -10)));
        EXPECT(&scene,
               is_snap(snap(&scene, 52, 51, 8, ON_EDGES), FPK_SNAP_MIDPOINT, vec(0, 0, -10)));
    }
}

Test(snaps, the_foot_of_a_wall_that_stands_on_a_diagonal_is_an_edge) {
    const fpk_vec3 corners[] = {{-1, -1, 0}, {1, -1, 0},  {1, 1, 0}, {-1, -1, 0},        {1, 1, 0},
                                {-1, 1, 0},  {-1, -1, 0}, {1, 1, 0}, {-0.5F, 0.5F, 0.5F}};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_mesh(&scene, geometry_from(corners, 9, FPK_TRIANGLES),
                 matrix_placed(matrix_scaling(vec(6, 6, 6)), vec(0, 0, -10)));
        EXPECT(&scene,
               is_snap(snap(&scene, 50, 52, 4, ON_EDGES), FPK_SNAP_MIDPOINT, vec(0, 0, -10)));
    }
}

Test(snaps, a_deformed_mesh_snaps_to_its_new_shape) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        geometry *sheet = &scene.shapes[scene.shape_count++];
        *sheet = flat_square(0);
        geometry_move(sheet, 6, vec(0, 0, -10));
        require_ok(geometry_build(sheet, &(fpk_mesh_desc){.deformable = true}));
        add_object(&scene, mesh_object(sheet));
        EXPECT(&scene, !snap(&scene, 50, 50, 8, ON_EDGES).hit.found);
        sheet->vertices[5].z -= 3;
        require_ok(geometry_update(sheet));
        require_ok(fpk_scene_commit(scene.world.scene));
        EXPECT(&scene, snap(&scene, 50, 50, 8, ON_EDGES).kind == FPK_SNAP_MIDPOINT);
    }
}
