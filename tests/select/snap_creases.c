/* Snaps on meshes with a crease angle, on scenes whose answers can be read off. */
#include "pixel_scene.h"

enum { ON_EDGES = FPK_SNAP_MIDPOINT | FPK_SNAP_EDGE, ON_FEATURES = FPK_SNAP_VERTEX | ON_EDGES };

#define TURN 6.283185307179586

/* The next camera, with a crease angle of about 30 degrees. */
static bool next_scene(pixel_scene *scene) {
    const bool has_more = pixel_scene_next(scene);
    scene->mesh_options.crease_angle = 0.5F;
    return has_more;
}

/* A unit is 30 pixels, and the plane z = 0 is at depth 10. */
static fpk_object add_in_view(pixel_scene *scene, geometry shape) {
    return add_mesh(scene, shape, matrix_placed(matrix_scaling(vec(6, 6, 6)), vec(0, 0, -10)));
}

static fpk_vec3 in_view(float x, float y, float z) {
    return vec(6 * x, 6 * y, 6 * z - 10);
}

static bool finds(const pixel_scene *scene, fpk_snap_kind kind, fpk_vec3 point) {
    return is_snap(snap_beside(scene, point, 3, kind), kind, point);
}

static bool finds_nothing(const pixel_scene *scene, uint32_t kinds, fpk_vec3 point) {
    return !snap_beside(scene, point, 3, kinds).hit.found;
}

static fpk_vec3 on_circle(size_t step, size_t steps, float y) {
    const double angle = TURN * (double)(step % steps) / (double)steps;
    return vec((float)sin(angle), y, (float)cos(angle) - 1);
}

/* Upright and open, with no shared vertices. Its nearest line is at x = 0 and z = 0. */
static geometry cylinder(size_t sides) {
    geometry tube = geometry_blank(6 * sides, 6 * sides);
    for (size_t i = 0; i < 6 * sides; i++) {
        tube.vertices[i] =
            on_circle(i / 6 + (0x16 >> i % 6 & 1), sides, 0x34 >> i % 6 & 1 ? 1 : -1);
    }
    return tube;
}

Test(snap_creases, a_cylinder_has_its_rims_and_no_facet_edges) {
    for (pixel_scene scene = {0}; next_scene(&scene);) {
        add_in_view(&scene, cylinder(64));
        const snapped rim = snap(&scene, 50, 24, 8, FPK_SNAP_EDGE | FPK_SNAP_SURFACE);
        EXPECT(&scene, rim.kind == FPK_SNAP_EDGE && rim.hit.position.y == 6);
        EXPECT(&scene, fabsf(rim.hit.position.x) < 0.1F && rim.hit.position.z > -10.01F);
        EXPECT(&scene,
               snap(&scene, 53, 50, 8, ANY_SNAP | FPK_SNAP_INTERSECTION).kind == FPK_SNAP_SURFACE);
        EXPECT(&scene,
               is_snap(snap(&scene, 50, 24, 8, ANY_SNAP), FPK_SNAP_VERTEX, in_view(0, 1, 0)));
    }
}

Test(snap_creases, a_fold_counts_if_it_is_sharper_than_the_angle) {
    for (int i = 0; i < 3; i++) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            scene.mesh_options.crease_angle = (float)(TURN / 8) + 0.001F * (float)(i - 1);
            add_in_view(&scene, cylinder(8));
            EXPECT(&scene, snap(&scene, 51, 45, 3, FPK_SNAP_EDGE).hit.found == (i == 0));
        }
    }
}

Test(snap_creases, an_edge_of_two_pieces_has_one_midpoint_and_two_ends) {
    static const fpk_vec3 lines[] = {{0, 0, 0}, {0.2F, 0, 0}, {2, 0, 0}, {0.2F, -0.0F, 0}};
    static const fpk_vec3 faces[] = {{0, 0, 0},    {0.2F, 0, 0}, {1, 1, 0},
                                     {0.2F, 0, 0}, {2, 0, 0},    {1, 1, -0.0F}};
    for (int is_line = 0; is_line < 2; is_line++) {
        for (pixel_scene scene = {0}; next_scene(&scene);) {
            add_mesh(&scene,
                     is_line ? geometry_from(lines, 4, FPK_LINES)
                             : geometry_from(faces, 6, FPK_TRIANGLES),
                     matrix_placed(matrix_scaling(vec(6, 6, 6)), in_view(-1, 0, 0)));
            const snapped middle = snap_beside(&scene, in_view(0, 0, 0), 8, FPK_SNAP_MIDPOINT);
            EXPECT(&scene, is_snap(middle, FPK_SNAP_MIDPOINT, in_view(0, 0, 0)));
            EXPECT(&scene, middle.hit.primitive == 1 && middle.hit.v == 0);
            EXPECT(&scene, fabsf(middle.hit.u - (is_line ? 1 : 0.8F) / 1.8F) < 1e-6F);
            EXPECT(&scene, finds_nothing(
                               &scene, FPK_SNAP_VERTEX | FPK_SNAP_MIDPOINT | FPK_SNAP_INTERSECTION,
                               in_view(-0.8F, 0, 0)));
            EXPECT(&scene, finds(&scene, FPK_SNAP_VERTEX, in_view(-1, 0, 0)) &&
                               finds(&scene, FPK_SNAP_VERTEX, in_view(1, 0, 0)));
        }
    }
}

Test(snap_creases, a_square_with_rounded_coordinates_never_shows_its_diagonal) {
    rng random = {1};
    size_t plain_count = 0;
    for (int trial = 0; trial < 8; trial++) {
        for (pixel_scene scene = {0}; next_scene(&scene);) {
            const matrix rotation = random_rotation(&random);
            const matrix turn = matrix_placed(rotation, rng_point(&random, 0.002F));
            geometry square = geometry_grid(1);
            for (size_t i = 0; i < square.vertex_count; i++) {
                const vec3l corner =
                    vec3l_scale(matrix_point(&turn, to_vec3l(square.vertices[i])), 0.5L / 0.0012L);
                square.vertices[i] = to_vec3(vec3l_scale(
                    (vec3l){roundl(corner.x), roundl(corner.y), roundl(corner.z)}, 0.0012L));
            }
            scene.mesh_options.crease_angle = trial % 2 == 0 ? 0.5F : 0;
            add_in_view(&scene, square);
            const bool has_diagonal = snap(&scene, 50, 50, 0.2F, FPK_SNAP_MIDPOINT).hit.found;
            EXPECT(&scene, !has_diagonal || trial % 2 != 0);
            plain_count += has_diagonal;
        }
    }
    cr_expect(plain_count > 5);
}

/* A lintel on two posts. Only the middle of the lintel's lower edge is a border. */
Test(snap_creases, t_junctions_slivers_and_winding_make_no_edges) {
    static const fpk_vec3 corners[] = {{-1, 0, 0},  {1, 0, 0},     {0, 1, 0},        {-1, 0, 0},
                                       {-1, -1, 0}, {-0.5F, 0, 0}, {0, 0, 0},        {1, 0, 0},
                                       {1, -1, 0},  {0, 0, 0},     {0.5F, 0, 1e-8F}, {1, 0, 0}};
    for (pixel_scene scene = {0}; next_scene(&scene);) {
        add_in_view(&scene, geometry_from(corners, COUNT_OF(corners), FPK_TRIANGLES));
        EXPECT(&scene, finds_nothing(&scene, ON_FEATURES, in_view(0.5F, 0, 0)));
        EXPECT(&scene, finds_nothing(&scene, ON_FEATURES, in_view(-0.8F, 0, 0)));
        EXPECT(&scene, finds(&scene, FPK_SNAP_MIDPOINT, in_view(-0.25F, 0, 0)));
        EXPECT(&scene, finds(&scene, FPK_SNAP_VERTEX, in_view(-0.5F, 0, 0)));
    }
}

static geometry with_copy(geometry shape, fpk_vec3 offset, bool is_reversed) {
    geometry both = geometry_blank(2 * shape.index_count, 2 * shape.index_count);
    for (size_t i = 0; i < shape.index_count; i++) {
        both.vertices[i] = geometry_corner(&shape, i / 3, i % 3);
        both.vertices[shape.index_count + i] =
            vec_add(geometry_corner(&shape, i / 3, is_reversed ? 2 - i % 3 : i % 3), offset);
    }
    geometry_free(&shape);
    return both;
}

Test(snap_creases, a_t_junction_near_the_origin_may_gape_by_a_text_file_s_sixth_decimal) {
    static const fpk_vec3 faces[] = {{0, -0.1F, 0}, {0, 0.1F, 0}, {-1, 0, 0},
                                     {0, -0.1F, 0}, {1, 0, 0},    {5e-7F, 0, 0},
                                     {5e-7F, 0, 0}, {1, 0, 0},    {0, 0.1F, 0}};
    for (pixel_scene scene = {0}; next_scene(&scene);) {
        add_in_view(&scene, geometry_from(faces, 9, FPK_TRIANGLES));
        EXPECT(&scene, !snap(&scene, 50, 50, 1, ON_FEATURES).hit.found);
    }
}

Test(snap_creases, two_cubes_that_touch_along_an_edge_keep_it) {
    for (pixel_scene scene = {0}; next_scene(&scene);) {
        geometry cubes = with_copy(geometry_cube(1), vec(2, 0, -2), false);
        geometry_move(&cubes, 0.25F, vec(-0.25F, 0, 0.25F));
        add_in_view(&scene, cubes);
        scene.query.x_ray = true;
        scene.spec.eye = vec(3, 0, 0);
        scene.spec.target = vec(0, 0, -10);
        pixel_scene_update_camera(&scene);
        EXPECT(&scene, is_snap(snap(&scene, 50, 50, 1, FPK_SNAP_MIDPOINT), FPK_SNAP_MIDPOINT,
                               in_view(0, 0, 0)));
    }
}

Test(snap_creases, a_double_sided_or_doubled_sheet_has_only_its_border) {
    for (int is_reversed = 0; is_reversed < 2; is_reversed++) {
        for (pixel_scene scene = {0}; next_scene(&scene);) {
            add_in_view(&scene, with_copy(geometry_grid(5), vec(0, 0, 0), is_reversed));
            EXPECT(&scene, !snap(&scene, 50, 50, 29, ON_FEATURES).hit.found);
            EXPECT(&scene, finds(&scene, FPK_SNAP_MIDPOINT, in_view(1, 0, 0)));
            EXPECT(&scene, finds_nothing(&scene, FPK_SNAP_VERTEX, in_view(1, 0.2F, 0)));
        }
    }
}

/* Each joint of the circle is straight to within its rounding. */
Test(snap_creases, a_fine_curve_is_no_straight_run) {
    enum { STEPS = 20000 };
    pixel_scene scene = {0};
    cr_assert(next_scene(&scene));
    geometry circle = geometry_blank(STEPS, (size_t)2 * STEPS);
    circle.topology = FPK_LINES;
    for (uint32_t i = 0; i < 2 * STEPS; i++) {
        const fpk_vec3 point = on_circle(i / 2, STEPS, 0);
        circle.vertices[i / 2] = vec(point.x, point.z + 1, 0);
        circle.indices[i] = (i + 1) / 2 % STEPS;
    }
    add_in_view(&scene, circle);
    EXPECT(&scene,
           is_snap(snap(&scene, 50, 20, 1, ON_FEATURES), FPK_SNAP_VERTEX, in_view(0, 1, 0)));
    EXPECT(&scene, snap(&scene, 50, 20, 0.01F, FPK_SNAP_MIDPOINT).hit.found);
    EXPECT(&scene, !snap(&scene, 50, 20, 1, FPK_SNAP_INTERSECTION).hit.found);
    while (pixel_scene_next(&scene)) {
    }
}

Test(snap_creases, they_come_and_go_as_a_mesh_deforms) {
    for (int is_whole = 0; is_whole < 2; is_whole++) {
        for (pixel_scene scene = {0}; next_scene(&scene);) {
            scene.mesh_options.deformable = true;
            add_in_view(&scene, geometry_grid(8));
            geometry *sheet = &scene.shapes[0];
            const uint32_t middle = 40;
            for (int step = 0; step < 3; step++) {
                sheet->vertices[middle].z = step == 1 ? 0.25F : 0.01F;
                require_ok(is_whole ? geometry_update(sheet)
                                    : geometry_update_some(sheet, &middle, 1));
                const fpk_vec3 too_far = {2 * FPK_MAX_COORDINATE, 0, 0};
                cr_assert(fpk_mesh_update_vertices(sheet->mesh, &middle, 1, &too_far, 0) ==
                          FPK_ERROR_TOO_LARGE);
                require_ok(fpk_scene_commit(scene.world.scene));
                EXPECT(&scene, step == 1 ? finds(&scene, FPK_SNAP_VERTEX, in_view(0, 0, 0.25F))
                                         : !snap(&scene, 50, 50, 25, ON_FEATURES).hit.found);
            }
        }
    }
}
