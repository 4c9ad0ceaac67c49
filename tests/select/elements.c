/* Selecting a mesh's vertices, edges and primitives, in scenes that are laid out by hand. */
#include "pixel_scene.h"

#include <stdio.h>

static const fpk_rect everything = {0, 0, 100, 100};

static fpk_object add_selectable(pixel_scene *scene, geometry shape, matrix transform) {
    geometry *kept = &scene->shapes[scene->shape_count++];
    *kept = shape;
    require_ok(geometry_build(kept, &(fpk_mesh_desc){.selectable = true}));
    return add_object(scene, object_under(mesh_object(kept), transform));
}

/* Each corner is a pixel and a depth. */
static fpk_object add_indexed(pixel_scene *scene, fpk_topology topology, const fpk_vec3 *corners,
                              size_t count, const uint32_t *indices, size_t index_count) {
    geometry shape = geometry_blank(count, index_count);
    shape.topology = topology;
    for (size_t i = 0; i < count; i++) {
        shape.vertices[i] = point_at(scene, corners[i].x, corners[i].y, corners[i].z);
    }
    for (size_t i = 0; i < index_count; i++) {
        shape.indices[i] = indices[i];
    }
    return add_selectable(scene, shape, matrix_identity());
}

/* Two triangles from pixel 20 to 80, which face the eye and share the edge 0-2. */
static fpk_object add_square(pixel_scene *scene, float depth) {
    const fpk_vec3 corners[] = {{20, 20, depth}, {20, 80, depth}, {80, 80, depth}, {80, 20, depth}};
    return add_indexed(scene, FPK_TRIANGLES, corners, 4, (uint32_t[]){0, 1, 2, 0, 2, 3}, 6);
}

static size_t count_in(const pixel_scene *scene, fpk_object object, fpk_element_kind kind,
                       fpk_select_mode mode) {
    size_t count = 0;
    require_ok(fpk_scene_select_elements(scene->world.scene, object, &scene->camera,
                                         &(fpk_region){.rect = everything}, kind, mode,
                                         &scene->query, NULL, 0, &count));
    return count;
}

/* The elements as text, such as "0 2" or "0-1 0-2", until the next call. */
static const char *listed(const pixel_scene *scene, fpk_object object, fpk_rect rect,
                          fpk_element_kind kind, fpk_select_mode mode) {
    static char text[256];
    fpk_element elements[16];
    size_t count = 0;
    require_ok(fpk_scene_select_elements(scene->world.scene, object, &scene->camera,
                                         &(fpk_region){.rect = rect}, kind, mode, &scene->query,
                                         elements, COUNT_OF(elements), &count));
    require(count <= COUNT_OF(elements), "too many elements to list");
    text[0] = text[1] = '\0';
    for (size_t i = 0, length = 0; i < count; i++) {
        require(kind == FPK_ELEMENT_EDGE || elements[i].second == 0, "only an edge has a second");
        const fpk_element next = elements[i];
        char *end = text + length;
        length +=
            (size_t)(kind == FPK_ELEMENT_EDGE ? snprintf(end, 16, " %u-%u", next.index, next.second)
                                              : snprintf(end, 16, " %u", next.index));
    }
    return text + 1;
}

static const char *visible(const pixel_scene *scene, fpk_object object, fpk_element_kind kind) {
    return listed(scene, object, everything, kind, FPK_SELECT_VISIBLE);
}

Test(elements, each_kind_touches_or_is_enclosed) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_object square = add_square(&scene, 10);
        const fpk_rect left = {10, 10, 30, 80};
        EXPECT_NAMES(&scene, listed(&scene, square, left, FPK_ELEMENT_VERTEX, FPK_SELECT_TOUCHING),
                     "0 1");
        EXPECT_NAMES(&scene, listed(&scene, square, left, FPK_ELEMENT_EDGE, FPK_SELECT_TOUCHING),
                     "0-1 0-2 0-3 1-2");
        EXPECT_NAMES(&scene, listed(&scene, square, left, FPK_ELEMENT_EDGE, FPK_SELECT_ENCLOSED),
                     "0-1");
        EXPECT_NAMES(&scene,
                     listed(&scene, square, left, FPK_ELEMENT_PRIMITIVE, FPK_SELECT_TOUCHING),
                     "0 1");
        EXPECT_NAMES(&scene,
                     listed(&scene, square, left, FPK_ELEMENT_PRIMITIVE, FPK_SELECT_ENCLOSED), "");
    }
}

Test(elements, one_pixel_shows_an_element_whose_centre_is_hidden_or_outside) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_object square = add_square(&scene, 10);
        add_quad(&scene, (fpk_rect){10, 10, 80, 68}, 5);
        EXPECT_NAMES(&scene, visible(&scene, square, FPK_ELEMENT_VERTEX), "1 2");
        EXPECT_NAMES(&scene, visible(&scene, square, FPK_ELEMENT_EDGE), "0-1 0-2 1-2 2-3");
        EXPECT_NAMES(&scene, visible(&scene, square, FPK_ELEMENT_PRIMITIVE), "0 1");
        const fpk_rect pixel = {70, 30, 1, 1}, between = {70.6F, 30.6F, 0.8F, 0.8F};
        EXPECT_NAMES(&scene,
                     listed(&scene, square, pixel, FPK_ELEMENT_PRIMITIVE, FPK_SELECT_VISIBLE), "");
        scene.query.x_ray = true;
        EXPECT_NAMES(&scene, visible(&scene, square, FPK_ELEMENT_VERTEX), "0 1 2 3");
        EXPECT_NAMES(&scene,
                     listed(&scene, square, pixel, FPK_ELEMENT_PRIMITIVE, FPK_SELECT_VISIBLE), "1");
        EXPECT_NAMES(
            &scene, listed(&scene, square, between, FPK_ELEMENT_PRIMITIVE, FPK_SELECT_VISIBLE), "");
    }
}

/* The grid is 5 pixels across, and nearly edge on. */
Test(elements, all_of_a_sheet_is_visible_however_small_and_grazing_its_triangles) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        geometry sheet = geometry_grid(40);
        for (size_t i = 0; i < sheet.vertex_count; i++) {
            const fpk_vec3 p = sheet.vertices[i];
            sheet.vertices[i] = vec(0.5F * p.x, 0.02F * p.y, 0.5F * p.y - 10);
        }
        const fpk_object object = add_selectable(&scene, sheet, matrix_identity());
        EXPECT(&scene, count_in(&scene, object, FPK_ELEMENT_VERTEX, FPK_SELECT_VISIBLE) == 1681);
        EXPECT(&scene, count_in(&scene, object, FPK_ELEMENT_EDGE, FPK_SELECT_VISIBLE) == 4880);
        EXPECT(&scene, count_in(&scene, object, FPK_ELEMENT_PRIMITIVE, FPK_SELECT_VISIBLE) == 3200);
    }
}

/* The eye is in the floor's plane, so every ray runs along it. The wall hides rows 0 to 19. */
Test(elements, a_floor_that_is_seen_edge_on_hides_none_of_itself) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        geometry sheet = geometry_grid(40);
        for (size_t i = 0; i < sheet.vertex_count; i++) {
            const size_t row = i / 41;
            sheet.vertices[i] = vec(sheet.vertices[i].x, 0, 0.25F * (float)row - 15);
        }
        const fpk_object object = add_selectable(&scene, sheet, matrix_identity());
        EXPECT(&scene, count_in(&scene, object, FPK_ELEMENT_VERTEX, FPK_SELECT_VISIBLE) == 1681);
        EXPECT(&scene, count_in(&scene, object, FPK_ELEMENT_EDGE, FPK_SELECT_VISIBLE) == 4880);
        add_quad(&scene, (fpk_rect){5, 5, 90, 80}, 10.125F);
        EXPECT(&scene, count_in(&scene, object, FPK_ELEMENT_VERTEX, FPK_SELECT_VISIBLE) == 861);
    }
}

/* Each of the cube's faces has its own 81 vertices. Those of the sides that lie on the front's rim
 * show, and in an orthographic view so do all that lie on the outline. */
Test(elements, vertices_at_one_position_are_all_given) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_object cube =
            add_selectable(&scene, geometry_cube(8), matrix_translation(vec(0, 0, -10)));
        EXPECT(&scene, count_in(&scene, cube, FPK_ELEMENT_VERTEX, FPK_SELECT_ENCLOSED) == 486);
        EXPECT(&scene, scene.spec.orthographic || count_in(&scene, cube, FPK_ELEMENT_VERTEX,
                                                           FPK_SELECT_VISIBLE) == 81 + 4 * 9);
        scene.query.cull_back_faces = true;
        EXPECT(&scene, count_in(&scene, cube, FPK_ELEMENT_VERTEX, FPK_SELECT_TOUCHING) == 81);
    }
}

Test(elements, a_triangle_with_no_area_can_be_selected_but_an_unused_vertex_cannot) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_vec3 corners[] = {{20, 20, 10}, {50, 50, 10}, {60, 30, 10}, {NAN, 0, 10}};
        const fpk_object flat =
            add_indexed(&scene, FPK_TRIANGLES, corners, 4, (uint32_t[]){2, 0, 0, 0, 1, 3}, 6);
        scene.query.cull_back_faces = true;
        EXPECT_NAMES(&scene, visible(&scene, flat, FPK_ELEMENT_VERTEX), "0 2");
        EXPECT_NAMES(&scene, visible(&scene, flat, FPK_ELEMENT_EDGE), "0-2");
        EXPECT_NAMES(&scene, visible(&scene, flat, FPK_ELEMENT_PRIMITIVE), "0");
    }
}

Test(elements, a_locked_object_hides_and_gives_nothing) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_object behind = add_square(&scene, 10);
        add_square(&scene, 5);
        tracked_object front = last_object(&scene);
        front.desc.layer = 1;
        front.transform = matrix_scaling(vec(1.1F, 1.1F, 1));
        replace_object(&scene, front);
        scene.query.blocking_layers = 2;
        for (fpk_element_kind kind = FPK_ELEMENT_PRIMITIVE; kind <= FPK_ELEMENT_VERTEX; kind++) {
            EXPECT_NAMES(&scene, visible(&scene, behind, kind), "");
            EXPECT(&scene, count_in(&scene, front.handle, kind, FPK_SELECT_TOUCHING) == 0);
        }
        scene.query.ignore_layers = 2;
        EXPECT_NAMES(&scene, visible(&scene, behind, FPK_ELEMENT_VERTEX), "0 1 2 3");
    }
}

Test(elements, a_cap_hides_what_is_inside_a_cut_solid) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_object(&scene, box_object(vec(-9, -9, -12), vec(9, 9, -8)));
        const fpk_object sheet =
            add_selectable(&scene, geometry_grid(4), matrix_translation(vec(0, 0, -11)));
        scene.query.clip_planes = &(fpk_plane){{0, 0, -1}, -10};
        scene.query.clip_plane_count = 1;
        EXPECT(&scene, count_in(&scene, sheet, FPK_ELEMENT_VERTEX, FPK_SELECT_VISIBLE) == 25);
        scene.query.cap_sections = true;
        for (fpk_element_kind kind = FPK_ELEMENT_PRIMITIVE; kind <= FPK_ELEMENT_VERTEX; kind++) {
            EXPECT(&scene, count_in(&scene, sheet, kind, FPK_SELECT_VISIBLE) == 0);
        }
    }
}

Test(elements, a_point_reaches_by_its_radius_and_shows_by_its_bias) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, everything, 10);
        const fpk_vec3 points[] = {{50, 50, 10.1F}, {57, 50, 10.1F}, {60, 50, 10.1F}, {50, 51, 11}};
        const fpk_object cloud =
            add_indexed(&scene, FPK_POINTS, points, 4, (uint32_t[]){3, 2, 1, 0}, 4);
        const fpk_rect middle = {45, 45, 10, 10};
        EXPECT_NAMES(&scene, visible(&scene, cloud, FPK_ELEMENT_VERTEX), "");
        tracked_object wide = last_object(&scene);
        wide.desc.pixel_radius = 3;
        wide.desc.depth_bias = 0.2F;
        replace_object(&scene, wide);
        EXPECT_NAMES(&scene, listed(&scene, cloud, middle, FPK_ELEMENT_VERTEX, FPK_SELECT_VISIBLE),
                     "0 1");
        EXPECT_NAMES(&scene,
                     listed(&scene, cloud, middle, FPK_ELEMENT_PRIMITIVE, FPK_SELECT_TOUCHING),
                     "0 2 3");
        EXPECT_NAMES(&scene, listed(&scene, cloud, middle, FPK_ELEMENT_VERTEX, FPK_SELECT_ENCLOSED),
                     "0 3");
        EXPECT_NAMES(&scene, visible(&scene, cloud, FPK_ELEMENT_EDGE), "");
    }
}
