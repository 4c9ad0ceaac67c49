/* The rule by which pixels occlude a point in a click or a snap, and the work that it bounds. */
#include "pixel_scene.h"

enum { ON_EDGES = FPK_SNAP_MIDPOINT | FPK_SNAP_EDGE };

/* A wall with an upright slit between two values of x. */
static void add_wall_with_slit(pixel_scene *scene, float left, float right) {
    add_quad(scene, (fpk_rect){20, 20, left - 20, 60}, 10);
    add_quad(scene, (fpk_rect){right, 20, 80 - right, 60}, 10);
}

Test(pixel_occlusion, a_point_that_shows_only_between_pixel_centers_is_not_found) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_wall_with_slit(&scene, 49.6F, 50.4F);
        add_point(&scene, point_at(&scene, 50, 50, 20));
        EXPECT(&scene, clicked(&scene, 46, 50, 8).user_data == 'a');
        EXPECT(&scene, !snap(&scene, 46, 50, 8, FPK_SNAP_VERTEX).hit.found);
    }
}

Test(pixel_occlusion, a_point_behind_a_slit_over_a_pixel_wide_is_found_wherever_the_slit_is) {
    for (int tenths = 0; tenths < 10; tenths++) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            const float left = 50.03F + 0.1F * (float)tenths;
            add_wall_with_slit(&scene, left, left + 1.05F);
            add_point(&scene, point_at(&scene, left + 0.02F, 50, 20));
            add_point(&scene, point_at(&scene, left + 1.03F, 70, 20));
            EXPECT(&scene, clicked(&scene, 46, 50, 8).user_data == 'c');
            EXPECT(&scene, clicked(&scene, 46, 70, 8).user_data == 'd');
        }
    }
}

/* The corner is deeper than all four pixel centres around it. */
Test(pixel_occlusion, the_inner_corner_of_a_room_is_found) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_vec3 corner = point_at(&scene, 50.1F, 49.8F, 30);
        const fpk_vec3 rim[] = {point_at(&scene, 20, 20, 10), point_at(&scene, 80, 20, 12),
                                point_at(&scene, 50, 85, 8)};
        for (size_t i = 0; i < 3; i++) {
            add_triangle(&scene, corner, rim[i], rim[(i + 1) % 3]);
        }
        EXPECT(&scene, is_at(snap(&scene, 53, 52, 8, ANY_SNAP).hit, corner));
    }
}

/* A square from pixel 40 to 60, whose triangles are a twelfth of a pixel wide. */
static geometry fine_grid(void) {
    geometry grid = geometry_grid(240);
    geometry_move(&grid, 2, vec(0, 0, -10));
    return grid;
}

/* Draws the mesh's +x to the right, in either hand. */
static matrix x_to_the_right(const pixel_scene *scene) {
    return matrix_scaling(vec(scene->spec.left_handed ? -1 : 1, 1, 1));
}

Test(pixel_occlusion, a_fine_flat_mesh_has_edges_only_at_its_border_and_its_creases) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        geometry folded = fine_grid();
        for (size_t i = 0; i < folded.vertex_count; i++) {
            folded.vertices[i].z -= 0.05F * fmaxf(folded.vertices[i].x, 0);
        }
        add_mesh(&scene, folded, x_to_the_right(&scene));
        EXPECT(&scene, !snap(&scene, 45, 50, 4, ON_EDGES).hit.found);
        EXPECT(&scene,
               is_at(snap(&scene, 44, 50, 8, FPK_SNAP_EDGE).hit, point_at(&scene, 40, 50, 10)));
        EXPECT(&scene, is_at(snap(&scene, 46, 50, 8, FPK_SNAP_EDGE).hit, vec(0, 0, -10)));
    }
}

Test(pixel_occlusion, a_step_between_two_parallel_faces_of_a_fine_mesh_is_an_edge) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        geometry stepped = fine_grid();
        for (size_t i = 0; i < stepped.vertex_count; i++) {
            stepped.vertices[i].z -= stepped.vertices[i].x > 0.001F ? 0.01F : 0;
        }
        add_mesh(&scene, stepped, x_to_the_right(&scene));
        EXPECT(&scene, is_at(snap(&scene, 46, 50, 8, FPK_SNAP_EDGE).hit, vec(0, 0, -10)));
    }
}

static bool count_call(void *context, const fpk_hit *hit, size_t ray) {
    (void)hit, (void)ray;
    ++*(size_t *)context;
    return true;
}

typedef enum occluder { SPHERE, CAPSULE, OVERLAY, WALL, OCCLUDER_COUNT } occluder;

static void add_occluder(pixel_scene *scene, occluder kind) {
    tracked_object objects[] = {[SPHERE] = sphere_object(vec(0, 0, -5), 2),
                                [CAPSULE] = capsule_object(vec(-1, 0, -5), vec(1, 0, -5), 2),
                                [OVERLAY] = box_object(vec(-20, -20, -21), vec(20, 20, -20)),
                                [WALL] = box_object(vec(-20, -20, -6), vec(20, 20, -5))};
    objects[OVERLAY].desc.priority = 1;
    add_object(scene, objects[kind]);
}

/* The callback counts rays. There are 29,000 vertices in reach, and 200 pixels. */
Test(pixel_occlusion, a_snap_casts_rays_for_the_pixels_and_not_for_what_they_hide) {
    for (occluder kind = SPHERE; kind < OCCLUDER_COUNT; kind++) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            add_occluder(&scene, kind);
            add_mesh(&scene, fine_grid(), matrix_translation(vec(0, 0, 0)));
            size_t calls = 0;
            scene.query = (fpk_query){.accept = count_call, .context = &calls};
            const snapped result = snap(&scene, 50, 50, 8, ANY_SNAP);
            EXPECT(&scene, result.kind == FPK_SNAP_SURFACE && result.hit.user_data == 'a');
            EXPECT(&scene, calls > 200 && calls < 1000);
        }
    }
}

/* Points behind slats of many widths, spread over `parts` meshes. */
static void add_points_behind_slats(pixel_scene *scene, size_t parts) {
    enum { POINTS = 6000 };
    rng random = {1};
    for (int i = 0; i < 12; i++) {
        add_quad(scene, (fpk_rect){32 + 3.1F * (float)i, 20, 3.1F - 0.008F * (float)(i * i), 60},
                 10);
    }
    for (size_t part = 0; part < parts; part++) {
        geometry cloud = geometry_blank(POINTS / parts, POINTS / parts);
        cloud.topology = FPK_POINTS;
        for (size_t i = 0; i < cloud.vertex_count; i++) {
            const float x = rng_range(&random, 33, 67), y = rng_range(&random, 40, 60);
            cloud.vertices[i] = point_at(scene, x, y, rng_range(&random, 11, 30));
        }
        add_mesh(scene, cloud, matrix_translation(vec(0, 0, 0)));
    }
}

Test(pixel_occlusion, the_answer_depends_neither_on_the_tree_nor_on_what_was_culled) {
    size_t found = 0, missed = 0;
    pixel_scene split = {0};
    for (pixel_scene whole = {0}; pixel_scene_next(&split) + pixel_scene_next(&whole) == 2;) {
        add_points_behind_slats(&whole, 1);
        add_points_behind_slats(&split, 12);
        for (int i = 0; i < 60; i++) {
            const float x = 35 + 0.5F * (float)i;
            const fpk_hit hit = snap(&whole, x, 50, 6, FPK_SNAP_VERTEX).hit;
            const fpk_hit other = snap(&split, x, 50, 6, FPK_SNAP_VERTEX).hit;
            EXPECT(&whole,
                   hit.found == other.found &&
                       vec3l_distance(to_vec3l(hit.position), to_vec3l(other.position)) == 0);
            found += hit.found;
            missed += !hit.found;
        }
    }
    cr_assert(found > 100 && missed > 10, "%zu found, %zu missed", found, missed);
}
