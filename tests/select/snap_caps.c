/* Clicks and snaps on caps, on scenes whose answers can be read off. The eye looks down on a plan
 * that is cut at depth 10. */
#include "pixel_scene.h"

static const fpk_plane cuts[] = {{{0, 0, -2}, -20}, {{-1, 0, 0}, 1}};

static bool next_scene(pixel_scene *scene) {
    const bool has_more = pixel_scene_next(scene);
    scene->query = (fpk_query){.clip_planes = cuts, .clip_plane_count = 1, .cap_sections = true};
    return has_more;
}

/* From -6 to 6 in x, from -2 to 2 in y, and from depth 7 to 15. */
static fpk_object add_wall(pixel_scene *scene, int way) {
    const matrix placed = matrix_placed(matrix_scaling(vec(6, 2, 4)), vec(0, 0, -11));
    scene->mesh_options.crease_angle = way == 3 ? 0.5F : 0;
    return way == 0
               ? add_object(scene, object_under(box_object(vec(-1, -1, -1), vec(1, 1, 1)), placed))
               : add_mesh(scene, geometry_cube(way == 1 ? 1 : 3), placed);
}

static bool finds_on_cap(const pixel_scene *scene, fpk_snap_kind kind, fpk_vec3 point) {
    const snapped found = snap_beside(scene, point, 3, kind);
    return is_snap(found, kind, point) && found.hit.on_cap && found.hit.u == 0 && found.hit.v == 0;
}

Test(snap_caps, a_cut_wall_is_clicked_on_its_cap_and_snaps_at_its_corner) {
    for (int way = 0; way < 8; way++) {
        for (pixel_scene scene = {0}; next_scene(&scene);) {
            scene.query.cull_back_faces = way >= 4;
            add_quad(&scene, (fpk_rect){0, 0, 100, 100}, 15);
            const fpk_object wall = add_wall(&scene, way % 4);
            const fpk_hit cap = clicked(&scene, 40, 48, 8);
            EXPECT(&scene,
                   cap.object == wall && cap.on_cap && is_at(cap, point_at(&scene, 40, 48, 10)));
            const snapped corner = snap_beside(&scene, vec(6, 2, -10), 8, ANY_SNAP);
            EXPECT(&scene, is_snap(corner, FPK_SNAP_VERTEX, vec(6, 2, -10)) && corner.hit.on_cap);
            EXPECT(&scene, corner.hit.position.z == -10 && corner.hit.primitive == 0 &&
                               corner.hit.normal.z == 1);
            EXPECT(&scene, finds_on_cap(&scene, FPK_SNAP_MIDPOINT, vec(0, 2, -10)));
            EXPECT(&scene, is_snap(snap(&scene, 35, 42, 3, FPK_SNAP_EDGE), FPK_SNAP_EDGE,
                                   point_at(&scene, 35, 40, 10)));
        }
    }
}

Test(snap_caps, a_flat_face_gives_one_side_with_no_corner_at_its_diagonals) {
    for (int way = 1; way < 4; way++) {
        for (pixel_scene scene = {0}; next_scene(&scene);) {
            add_wall(&scene, way);
            for (int x = 26; x < 75; x += 2) {
                const snapped found =
                    snap(&scene, (float)x, 40, 1.5F, FPK_SNAP_VERTEX | FPK_SNAP_MIDPOINT);
                EXPECT(&scene,
                       !found.hit.on_cap || is_snap(found, FPK_SNAP_MIDPOINT, vec(0, 2, -10)));
            }
        }
    }
}

Test(snap_caps, a_click_beside_a_cap_finds_its_rim_with_or_without_culling) {
    for (int way = 0; way < 4; way++) {
        for (pixel_scene scene = {0}; next_scene(&scene);) {
            scene.query.cull_back_faces = way >= 2;
            add_wall(&scene, way % 2);
            const fpk_hit rim = clicked(&scene, 35, 37, 8);
            EXPECT(&scene,
                   is_at(rim, point_at(&scene, 35, 40, 10)) && rim.on_cap && rim.front_face);
        }
    }
}

Test(snap_caps, a_cap_hides_what_is_in_the_solid_and_a_line_comes_out_of_it) {
    for (pixel_scene scene = {0}; next_scene(&scene);) {
        add_wall(&scene, 1);
        const fpk_object point = add_point(&scene, vec(0, 0, -10.01F));
        add_line(&scene, vec(2, 0, -12), vec(4, 0, -8));
        EXPECT(&scene, clicked(&scene, 50, 50, 4).on_cap &&
                           !snap(&scene, 50, 50, 4, FPK_SNAP_VERTEX).hit.found);
        EXPECT(&scene, is_snap(snap_beside(&scene, vec(3, 0, -10), 4, FPK_SNAP_INTERSECTION),
                               FPK_SNAP_INTERSECTION, vec(3, 0, -10)));
        scene.query.cap_sections = false;
        EXPECT(&scene, clicked(&scene, 50, 50, 4).object == point);
        EXPECT(&scene, !snap_beside(&scene, vec(3, 0, -10), 4, FPK_SNAP_INTERSECTION).hit.found);
    }
}

Test(snap_caps, two_planes_meet_in_an_edge) {
    for (int way = 0; way < 5; way++) {
        for (pixel_scene scene = {0}; next_scene(&scene);) {
            scene.query.clip_plane_count = 2;
            if (way < 4) {
                add_wall(&scene, way);
                EXPECT(&scene, finds_on_cap(&scene, FPK_SNAP_MIDPOINT, vec(-2.5F, 2, -10)));
            } else {
                add_object(&scene, sphere_object(vec(-1, 0, -11), 3));
            }
            EXPECT(&scene, finds_on_cap(&scene, FPK_SNAP_VERTEX, vec(1, 2, -10)));
            EXPECT(&scene, finds_on_cap(&scene, FPK_SNAP_INTERSECTION, vec(1, 2, -10)));
            EXPECT(&scene, finds_on_cap(&scene, FPK_SNAP_MIDPOINT, vec(1, 0, -10)));
        }
    }
}

Test(snap_caps, an_edge_between_caps_is_found_though_its_line_runs_behind_the_eye) {
    static const fpk_plane sides[] = {{{1, 0, 0}, -1}, {{0, 1, 0}, -1}};
    for (pixel_scene scene = {0}; next_scene(&scene);) {
        scene.query.clip_planes = sides;
        scene.query.clip_plane_count = 2;
        scene.query.x_ray = true;
        add_object(&scene, box_object(vec(-6, -6, -15), vec(6, 6, -5)));
        EXPECT(&scene, finds_on_cap(&scene, FPK_SNAP_VERTEX, vec(1, 1, -5)));
    }
}

Test(snap_caps, a_sphere_and_a_capsule_have_an_outline_with_no_corners) {
    for (pixel_scene scene = {0}; next_scene(&scene);) {
        add_object(&scene, sphere_object(vec(0, 0, -14), 5));
        add_object(&scene, capsule_object(vec(-7, 7, -10), vec(7, 7, -10), 1));
        const fpk_hit arc = snap(&scene, 50 + 7.2F, 50 + 9.6F, 4, ANY_SNAP).hit;
        const fpk_vec3 expected = point_at(&scene, 59, 62, 10);
        EXPECT(&scene, arc.on_cap && arc.position.z == -10 &&
                           fabsf(hypotf(arc.position.x, arc.position.y) - 3) < 1e-6F);
        EXPECT(&scene, vec3l_distance(to_vec3l(arc.position), to_vec3l(expected)) < 0.02L);
        EXPECT(&scene, is_snap(snap(&scene, 60, 19, 4, ANY_SNAP), FPK_SNAP_EDGE,
                               point_at(&scene, 60, 20, 10)));
    }
}

Test(snap_caps, a_smooth_solid_has_corners_only_without_a_crease_angle) {
    for (int has_creases = 0; has_creases < 2; has_creases++) {
        for (pixel_scene scene = {0}; next_scene(&scene);) {
            scene.mesh_options.crease_angle = has_creases ? 1 : 0;
            add_mesh(&scene, geometry_blob(&(rng){1}, 8, 0),
                     matrix_placed(matrix_scaling(vec(5, 5, 5)), vec(0, 0, -10.1F)));
            const snapped found = snap(&scene, 50, 27, 6, FPK_SNAP_VERTEX | FPK_SNAP_EDGE);
            EXPECT(&scene, found.kind == (has_creases ? FPK_SNAP_EDGE : FPK_SNAP_VERTEX));
        }
    }
}

Test(snap_caps, a_plane_through_vertices_gives_a_whole_outline) {
    for (pixel_scene scene = {0}; next_scene(&scene);) {
        scene.mesh_options.crease_angle = 0.5F;
        add_mesh(&scene, geometry_cube(2),
                 matrix_placed(matrix_scaling(vec(6, 2, 4)), vec(0, 0, -10)));
        EXPECT(&scene, finds_on_cap(&scene, FPK_SNAP_VERTEX, vec(6, 2, -10)));
        EXPECT(&scene, finds_on_cap(&scene, FPK_SNAP_MIDPOINT, vec(0, 2, -10)));
        EXPECT(&scene, !snap_beside(&scene, vec(0, 2, -10), 8, FPK_SNAP_VERTEX).hit.found);
    }
}

Test(snap_caps, an_acute_corner_is_found_where_the_plane_nearly_meets_a_vertex) {
    static const float depths[] = {9.99998F, 9.999998F, 10, 10.000002F, 10.00002F};
    for (size_t way = 0; way < 10; way++) {
        for (pixel_scene scene = {0}; next_scene(&scene);) {
            const float shear = way % 2 == 0 ? 2 : -2;
            geometry wedge = geometry_cube(2);
            for (fpk_vec3 *at = wedge.vertices; at < wedge.vertices + wedge.vertex_count; at++) {
                at->x += shear * at->y;
            }
            scene.mesh_options.crease_angle = 0.5F;
            add_mesh(&scene, wedge,
                     matrix_placed(matrix_scaling(vec(2, 2, 2)), vec(0, 0, -depths[way / 2])));
            for (int side = -1; side <= 1; side += 2) {
                const fpk_vec3 corner = vec(6 * (float)side, shear * (float)side, -10);
                EXPECT(&scene, is_snap(snap_beside(&scene, corner, 3, FPK_SNAP_VERTEX),
                                       FPK_SNAP_VERTEX, corner));
            }
        }
    }
}

Test(snap_caps, a_cap_is_found_where_it_comes_out_from_under_a_locked_object) {
    for (int way = 0; way < 2; way++) {
        for (pixel_scene scene = {0}; next_scene(&scene);) {
            const fpk_object wall = add_wall(&scene, way);
            add_quad(&scene, (fpk_rect){20, 20, 30, 60}, 5);
            tracked_object cover = last_object(&scene);
            cover.desc.layer = cover.desc.priority = 1;
            replace_object(&scene, cover);
            scene.query.cull_back_faces = true;
            size_t count = 0;
            require_ok(fpk_scene_pick_near_all(scene.world.scene, &scene.camera, (fpk_vec2){48, 50},
                                               4, &scene.query, NULL, 0, &count));
            scene.query.blocking_layers = 1U << 1;
            const fpk_hit beside = clicked(&scene, 48, 50, 4);
            EXPECT(&scene, count == 2 && beside.object == wall && beside.on_cap);
        }
    }
}

Test(snap_caps, the_outlines_of_two_walls_cross_though_their_faces_are_culled) {
    for (int way = 0; way < 4; way++) {
        for (pixel_scene scene = {0}; next_scene(&scene);) {
            add_wall(&scene, way);
            add_mesh(&scene, geometry_cube(1),
                     matrix_placed(matrix_scaling(vec(1, 6, 4)), vec(0, 0, -11)));
            scene.query.cull_back_faces = true;
            EXPECT(&scene, finds_on_cap(&scene, FPK_SNAP_INTERSECTION, vec(1, 2, -10)));
        }
    }
}

Test(snap_caps, a_lone_sheet_has_no_cap_and_so_no_outline) {
    for (pixel_scene scene = {0}; next_scene(&scene);) {
        add_triangle(&scene, vec(-6, -4, -14), vec(6, -4, -14), vec(0, 4, -6));
        EXPECT(&scene,
               !snap_beside(&scene, vec(0, 0, -10), 4, ANY_SNAP ^ FPK_SNAP_SURFACE).hit.found);
        const fpk_hit beside = clicked(&scene, 50, 48, 4);
        EXPECT(&scene, beside.found && !beside.on_cap);
    }
}
