/* Every field of fpk_query, and every flag of an object, in every screen-space query. */
#include "pixel_scene.h"

static const fpk_rect middle = {30, 30, 40, 40};

/* 'a' is a quad in front; it hides 'b', a smaller one, and 'c', a point at one side. */
static void add_occluder_and_occludees(pixel_scene *scene) {
    add_quad(scene, (fpk_rect){35, 35, 30, 30}, 10);
    add_quad(scene, (fpk_rect){45, 45, 10, 10}, 20);
    add_point(scene, point_at(scene, 60, 60, 20));
    EXPECT_NAMES(scene, in_rect(scene, middle, FPK_SELECT_VISIBLE), "a");
    EXPECT(scene, clicked(scene, 59, 59, 3).user_data == 'a');
    EXPECT(scene, snap(scene, 44, 44, 20, FPK_SNAP_VERTEX).hit.user_data == 'a');
}

/* Rays and clicks neither find the front quad, nor are stopped by it. */
static void expect_seen_through(pixel_scene *scene) {
    EXPECT_NAMES(scene, in_rect(scene, middle, FPK_SELECT_VISIBLE), "bc");
    EXPECT(scene, clicked(scene, 50, 50, 3).user_data == 'b');
    EXPECT(scene, clicked(scene, 59, 59, 3).user_data == 'c');
    EXPECT(scene, !clicked(scene, 33, 50, 3).found);
    for (uint32_t kind = 1; kind <= FPK_SNAP_SURFACE; kind *= 2) {
        EXPECT(scene, snap(scene, 36, 36, 20, kind).hit.user_data == 'b');
    }
}

static void expect_gone(pixel_scene *scene) {
    const fpk_vec2 lasso[] = {{50, 0}, {100, 80}, {0, 80}};
    expect_seen_through(scene);
    for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
        EXPECT_NAMES(scene, in_rect(scene, middle, mode), "bc");
        EXPECT_NAMES(scene, in_lasso(scene, lasso, 3, mode), "bc");
    }
}

Test(filters, an_ignored_layer_is_gone) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_occluder_and_occludees(&scene);
        tracked_object front = scene.world.objects[0];
        front.desc.layer = 31;
        replace_object(&scene, front);
        scene.query.ignore_layers = 1U << 31;
        expect_gone(&scene);
    }
}

Test(filters, an_ignored_object_is_gone_and_a_stale_handle_ignores_nothing) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const fpk_object stale = add_point(&scene, vec(0, 0, 0));
        require_ok(tracked_scene_remove(&scene.world, 0));
        add_occluder_and_occludees(&scene);
        const fpk_object ignored[] = {stale, 0, UINT64_MAX, scene.world.objects[0].handle};
        scene.query.ignore_objects = ignored;
        scene.query.ignore_object_count = 3;
        EXPECT_NAMES(&scene, in_rect(&scene, middle, FPK_SELECT_TOUCHING), "abc");
        scene.query.ignore_object_count = 4;
        expect_gone(&scene);
    }
}

Test(filters, a_hidden_object_is_gone) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_occluder_and_occludees(&scene);
        tracked_object front = scene.world.objects[0];
        front.desc.hidden = true;
        replace_object(&scene, front);
        expect_gone(&scene);
    }
}

Test(filters, a_culled_back_face_is_gone_unless_it_is_two_sided_or_mirrored) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_occluder_and_occludees(&scene);
        scene.query.cull_back_faces = true;
        const tracked_object front = scene.world.objects[0];
        replace_object(&scene, object_under(front, matrix_scaling(vec(-1, 1, 1))));
        EXPECT_NAMES(&scene, in_rect(&scene, middle, FPK_SELECT_ENCLOSED), "abc");

        tracked_object turned =
            object_under(front, matrix_placed(matrix_scaling(vec(-1, 1, -1)), vec(0, 0, -20)));
        replace_object(&scene, turned);
        expect_gone(&scene);
        turned.desc.two_sided = true;
        replace_object(&scene, turned);
        EXPECT_NAMES(&scene, in_rect(&scene, middle, FPK_SELECT_TOUCHING), "abc");
        EXPECT_NAMES(&scene, in_rect(&scene, middle, FPK_SELECT_VISIBLE), "a");
    }
}

Test(filters, a_clockwise_front_is_not_culled_wherever_it_lies_in_its_mesh) {
    for (int side = -1; side <= 1; side += 2) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            const float offset = 100 * (float)side;
            geometry cube = geometry_rewound(geometry_cube(1));
            geometry_move(&cube, 1, vec(0, 0, offset));
            add_mesh(&scene, cube,
                     matrix_placed(matrix_scaling(vec(1, 1, 1)), vec(0, 0, -11 - offset)));
            scene.query.cull_back_faces = true;
            EXPECT_NAMES(&scene, in_rect(&scene, (fpk_rect){48, 48, 4, 4}, FPK_SELECT_TOUCHING),
                         "a");
            EXPECT(&scene, is_at(clicked(&scene, 58, 50, 4), point_at(&scene, 55, 50, 10)));
        }
    }
}

Test(filters, what_a_section_cuts_away_is_gone_but_for_overlays) {
    const fpk_plane beyond_15 = {{0, 0, -1}, -15};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_occluder_and_occludees(&scene);
        scene.query.clip_planes = &beyond_15;
        scene.query.clip_plane_count = 1;
        expect_gone(&scene);
        tracked_object front = scene.world.objects[0];
        front.desc.priority = 1;
        replace_object(&scene, front);
        EXPECT_NAMES(&scene, in_rect(&scene, middle, FPK_SELECT_ENCLOSED), "abc");
        EXPECT_NAMES(&scene, in_rect(&scene, middle, FPK_SELECT_VISIBLE), "a");
        EXPECT(&scene, clicked(&scene, 59, 59, 3).user_data == 'a');
    }
}

Test(filters, the_part_that_a_section_leaves_is_the_whole_object) {
    const fpk_plane below_y_2 = {{0, -1, 0}, 2}; /* pixel row 40, at depth 10 */
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){35, 0, 10, 60}, 10);
        add_line(&scene, point_at(&scene, 50, 0, 10), point_at(&scene, 50, 60, 10));
        add_object(&scene,
                   capsule_object(point_at(&scene, 60, 0, 10), point_at(&scene, 60, 60, 10), 0.3F));
        EXPECT_NAMES(&scene, in_rect(&scene, middle, FPK_SELECT_ENCLOSED), "");
        scene.query.clip_planes = &below_y_2;
        scene.query.clip_plane_count = 1;
        EXPECT_NAMES(&scene, in_rect(&scene, middle, FPK_SELECT_ENCLOSED), "abc");
        EXPECT_NAMES(&scene, in_rect(&scene, (fpk_rect){0, 0, 100, 39}, FPK_SELECT_TOUCHING), "");
        EXPECT(&scene, is_at(clicked(&scene, 50, 37, 4), point_at(&scene, 50, 40, 10)));
        /* A cut makes no vertices, and no edges along itself. */
        EXPECT(&scene, !snap(&scene, 45, 40, 8, FPK_SNAP_VERTEX).hit.found);
        EXPECT(&scene, !snap(&scene, 40, 40, 3, FPK_SNAP_EDGE).hit.found);
    }
}

static bool refuse_named(void *context, const fpk_hit *hit, size_t ray) {
    require(ray == 0 && hit->found, "a callback got a miss, or a ray's number");
    return hit->user_data != *(const uint64_t *)context;
}

Test(filters, the_callback_sees_through_surfaces_and_refuses_points) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_occluder_and_occludees(&scene);
        uint64_t name = 'a';
        scene.query.accept = refuse_named;
        scene.query.context = &name;
        expect_seen_through(&scene);
        /* These two cast no rays. */
        EXPECT_NAMES(&scene, in_rect(&scene, middle, FPK_SELECT_TOUCHING), "abc");
        EXPECT_NAMES(&scene, in_rect(&scene, middle, FPK_SELECT_ENCLOSED), "abc");

        add_point(&scene, point_at(&scene, 40, 40, 5));
        EXPECT(&scene, clicked(&scene, 41, 41, 3).user_data == 'd');
        name = 'd';
        EXPECT(&scene, clicked(&scene, 41, 41, 3).user_data == 'a');
        EXPECT_NAMES(&scene, in_rect(&scene, middle, FPK_SELECT_VISIBLE), "a");
    }
}

static bool refuse_all_but_never_see_a(void *context, const fpk_hit *hit, size_t ray) {
    (void)context, (void)ray;
    require(hit->user_data != 'a', "the callback was asked about an opaque layer");
    return false;
}

Test(filters, the_callback_is_not_asked_about_an_opaque_layer) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_occluder_and_occludees(&scene);
        tracked_object front = scene.world.objects[0];
        front.desc.layer = 31;
        replace_object(&scene, front);
        scene.query = (fpk_query){.accept = refuse_all_but_never_see_a, .opaque_layers = 1U << 31};
        EXPECT_NAMES(&scene, in_rect(&scene, middle, FPK_SELECT_VISIBLE), "a");
        EXPECT(&scene, clicked(&scene, 59, 59, 3).user_data == 'a');
        EXPECT(&scene, clicked(&scene, 33, 50, 3).user_data == 'a');
        EXPECT(&scene, snap(&scene, 44, 44, 20, FPK_SNAP_VERTEX).hit.user_data == 'a');
    }
}

Test(filters, an_overlay_shows_through_what_is_in_front_of_it_and_hides_it) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_occluder_and_occludees(&scene);
        add_point(&scene, point_at(&scene, 50, 50, 5));
        tracked_object back = scene.world.objects[1];
        back.desc.priority = 1;
        replace_object(&scene, back);
        EXPECT_NAMES(&scene, in_rect(&scene, middle, FPK_SELECT_VISIBLE), "ab");
        EXPECT(&scene,
               is_at(snap(&scene, 49, 49, 8, FPK_SNAP_VERTEX).hit, point_at(&scene, 45, 45, 20)));
    }
}

/* The quad 'a' is clear to the left of pixel column 51. */
static bool refuse_clear_part(void *context, const fpk_hit *hit, size_t ray) {
    (void)ray;
    const pixel_scene *scene = context;
    return hit->user_data != 'a' || hit->position.x / point_at(scene, 51, 50, 10).x > 1;
}

Test(filters, a_sphere_behind_a_refused_face_does_not_hide_its_own_rim) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        scene.spec.orthographic = true;
        scene.spec.half_height = 1000;
        pixel_scene_update_camera(&scene);
        add_quad(&scene, (fpk_rect){0, 0, 100, 100}, 1.5F);
        const fpk_object ball = add_object(&scene, sphere_object(vec(0, 0, -2), 60));
        uint64_t name = 'a';
        scene.query.accept = refuse_named;
        scene.query.context = &name;
        for (int i = 0; i < 200; i++) {
            const float x = 50 + 6 * cosf((float)i), y = 50 + 6 * sinf((float)i);
            EXPECT(&scene, clicked(&scene, x, y, 4).object == ball);
        }
    }
}

Test(filters, the_part_of_a_face_that_the_callback_accepts_hides_surfaces) {
    for (int sort = 0; sort < 4; sort++) {
        for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
            add_triangle(&scene, point_at(&scene, 0, 0, 10), point_at(&scene, 100, 0, 10),
                         point_at(&scene, 50, 150, 10));
            const fpk_vec3 middle_of_it = point_at(&scene, 57, 50, 20);
            const float size = fabsf(point_at(&scene, 52, 50, 20).x);
            const fpk_vec3 half = vec(size, size, size);
            const tracked_object shapes[] = {
                box_object(vec_sub(middle_of_it, half), vec_add(middle_of_it, half)),
                sphere_object(middle_of_it, size),
                capsule_object(middle_of_it, point_at(&scene, 70, 50, 20), size)};
            const fpk_object behind = sort < 3 ? add_object(&scene, shapes[sort])
                                               : add_quad(&scene, (fpk_rect){55, 45, 9, 9}, 20);
            scene.query.accept = refuse_clear_part;
            scene.query.context = &scene;
            EXPECT_NAMES(&scene, in_rect(&scene, middle, FPK_SELECT_VISIBLE), "a");
            EXPECT(&scene, clicked(&scene, 50, 50, 8).object != behind);
            EXPECT(&scene, snap(&scene, 50, 50, 8, FPK_SNAP_SURFACE).hit.object != behind);

            replace_object(&scene, object_under(last_object(&scene),
                                                matrix_scaling(vec(-1, 1, 1)))); /* in the clear */
            EXPECT(&scene, clicked(&scene, 50, 50, 8).object == behind);
            EXPECT(&scene, snap(&scene, 50, 50, 8, FPK_SNAP_SURFACE).hit.object == behind);
        }
    }
}
