/* Every field of fpk_query, and every flag of an object, in every screen-space query. */
#include "desk.h"

static const fpk_rect middle = {30, 30, 40, 40};

/* 'a' is a card in front; it hides 'b', a smaller one, and 'c', a point at one side. */
static void put_screened(desk *d) {
    put_card(d, (fpk_rect){35, 35, 30, 30}, 10);
    put_card(d, (fpk_rect){45, 45, 10, 10}, 20);
    put_point(d, at(d, 60, 60, 20));
    EXPECT_NAMES(d, in_rect(d, middle, FPK_SELECT_VISIBLE), "a");
    EXPECT(d, clicked(d, 59, 59, 3).user_data == 'a');
    EXPECT(d, snap(d, 44, 44, 20, FPK_SNAP_VERTEX).hit.user_data == 'a');
}

/* Rays and clicks neither find the front card, nor are stopped by it. */
static void expect_seen_through(desk *d) {
    EXPECT_NAMES(d, in_rect(d, middle, FPK_SELECT_VISIBLE), "bc");
    EXPECT(d, clicked(d, 50, 50, 3).user_data == 'b');
    EXPECT(d, clicked(d, 59, 59, 3).user_data == 'c');
    EXPECT(d, !clicked(d, 33, 50, 3).found);
    for (uint32_t kind = 1; kind <= FPK_SNAP_SURFACE; kind *= 2) {
        EXPECT(d, snap(d, 36, 36, 20, kind).hit.user_data == 'b');
    }
}

static void expect_gone(desk *d) {
    const fpk_vec2 lasso[] = {{50, 0}, {100, 80}, {0, 80}};
    expect_seen_through(d);
    for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
        EXPECT_NAMES(d, in_rect(d, middle, mode), "bc");
        EXPECT_NAMES(d, in_lasso(d, lasso, 3, mode), "bc");
    }
}

Test(filters, an_ignored_layer_is_gone) {
    for (desk d = {0}; desk_next(&d);) {
        put_screened(&d);
        model_object front = d.world.objects[0];
        front.desc.layer = 31;
        amend(&d, front);
        d.query.ignore_layers = 1U << 31;
        expect_gone(&d);
    }
}

Test(filters, an_ignored_object_is_gone_and_a_stale_handle_ignores_nothing) {
    for (desk d = {0}; desk_next(&d);) {
        const fpk_object stale = put_point(&d, vec(0, 0, 0));
        require_ok(model_remove(&d.world, 0));
        put_screened(&d);
        const fpk_object ignored[] = {stale, 0, UINT64_MAX, d.world.objects[0].handle};
        d.query.ignore_objects = ignored;
        d.query.ignore_object_count = 3;
        EXPECT_NAMES(&d, in_rect(&d, middle, FPK_SELECT_TOUCHING), "abc");
        d.query.ignore_object_count = 4;
        expect_gone(&d);
    }
}

Test(filters, a_hidden_object_is_gone) {
    for (desk d = {0}; desk_next(&d);) {
        put_screened(&d);
        model_object front = d.world.objects[0];
        front.desc.hidden = true;
        amend(&d, front);
        expect_gone(&d);
    }
}

Test(filters, a_culled_back_face_is_gone_unless_it_is_two_sided_or_mirrored) {
    for (desk d = {0}; desk_next(&d);) {
        put_screened(&d);
        d.query.cull_back_faces = true;
        const model_object front = d.world.objects[0];
        amend(&d, object_under(front, matrix_scaling(vec(-1, 1, 1))));
        EXPECT_NAMES(&d, in_rect(&d, middle, FPK_SELECT_ENCLOSED), "abc");

        model_object turned =
            object_under(front, matrix_placed(matrix_scaling(vec(-1, 1, -1)), vec(0, 0, -20)));
        amend(&d, turned);
        expect_gone(&d);
        turned.desc.two_sided = true;
        amend(&d, turned);
        EXPECT_NAMES(&d, in_rect(&d, middle, FPK_SELECT_TOUCHING), "abc");
        EXPECT_NAMES(&d, in_rect(&d, middle, FPK_SELECT_VISIBLE), "a");
    }
}

Test(filters, what_a_section_cuts_away_is_gone_but_for_overlays) {
    const fpk_plane beyond_15 = {{0, 0, -1}, -15};
    for (desk d = {0}; desk_next(&d);) {
        put_screened(&d);
        d.query.clip_planes = &beyond_15;
        d.query.clip_plane_count = 1;
        expect_gone(&d);
        model_object front = d.world.objects[0];
        front.desc.priority = 1;
        amend(&d, front);
        EXPECT_NAMES(&d, in_rect(&d, middle, FPK_SELECT_ENCLOSED), "abc");
        EXPECT_NAMES(&d, in_rect(&d, middle, FPK_SELECT_VISIBLE), "a");
        EXPECT(&d, clicked(&d, 59, 59, 3).user_data == 'a');
    }
}

Test(filters, the_part_that_a_section_leaves_is_the_whole_object) {
    const fpk_plane below_y_2 = {{0, -1, 0}, 2}; /* pixel row 40, at depth 10 */
    for (desk d = {0}; desk_next(&d);) {
        put_card(&d, (fpk_rect){35, 0, 10, 60}, 10);
        put_line(&d, at(&d, 50, 0, 10), at(&d, 50, 60, 10));
        put(&d, capsule_object(at(&d, 60, 0, 10), at(&d, 60, 60, 10), 0.3F));
        EXPECT_NAMES(&d, in_rect(&d, middle, FPK_SELECT_ENCLOSED), "");
        d.query.clip_planes = &below_y_2;
        d.query.clip_plane_count = 1;
        EXPECT_NAMES(&d, in_rect(&d, middle, FPK_SELECT_ENCLOSED), "abc");
        EXPECT_NAMES(&d, in_rect(&d, (fpk_rect){0, 0, 100, 39}, FPK_SELECT_TOUCHING), "");
        EXPECT(&d, is_at(clicked(&d, 50, 37, 4), at(&d, 50, 40, 10)));
        /* A cut makes no vertices, and no edges along itself. */
        EXPECT(&d, !snap(&d, 45, 40, 8, FPK_SNAP_VERTEX).hit.found);
        EXPECT(&d, !snap(&d, 40, 40, 3, FPK_SNAP_EDGE).hit.found);
    }
}

static bool refuse_named(void *context, const fpk_hit *hit, size_t ray) {
    require(ray == 0 && hit->found, "a callback got a miss, or a ray's number");
    return hit->user_data != *(const uint64_t *)context;
}

Test(filters, the_callback_sees_through_surfaces_and_refuses_points) {
    for (desk d = {0}; desk_next(&d);) {
        put_screened(&d);
        uint64_t name = 'a';
        d.query.accept = refuse_named;
        d.query.context = &name;
        expect_seen_through(&d);
        /* These two cast no rays. */
        EXPECT_NAMES(&d, in_rect(&d, middle, FPK_SELECT_TOUCHING), "abc");
        EXPECT_NAMES(&d, in_rect(&d, middle, FPK_SELECT_ENCLOSED), "abc");

        put_point(&d, at(&d, 40, 40, 5));
        EXPECT(&d, clicked(&d, 41, 41, 3).user_data == 'd');
        name = 'd';
        EXPECT(&d, clicked(&d, 41, 41, 3).user_data == 'a');
        EXPECT_NAMES(&d, in_rect(&d, middle, FPK_SELECT_VISIBLE), "a");
    }
}

Test(filters, an_overlay_shows_through_what_is_in_front_of_it_and_hides_it) {
    for (desk d = {0}; desk_next(&d);) {
        put_screened(&d);
        put_point(&d, at(&d, 50, 50, 5));
        model_object back = d.world.objects[1];
        back.desc.priority = 1;
        amend(&d, back);
        EXPECT_NAMES(&d, in_rect(&d, middle, FPK_SELECT_VISIBLE), "ab");
        EXPECT(&d, is_at(snap(&d, 49, 49, 8, FPK_SNAP_VERTEX).hit, at(&d, 45, 45, 20)));
    }
}

/* The card 'a' is clear to the left of pixel column 51. */
static bool refuse_clear_part(void *context, const fpk_hit *hit, size_t ray) {
    (void)ray;
    const desk *d = context;
    return hit->user_data != 'a' || hit->position.x / at(d, 51, 50, 10).x > 1;
}

Test(filters, a_sphere_behind_a_refused_face_does_not_hide_its_own_rim) {
    for (desk d = {0}; desk_next(&d);) {
        d.spec.orthographic = true;
        d.spec.half_height = 1000;
        desk_look(&d);
        put_card(&d, (fpk_rect){0, 0, 100, 100}, 1.5F);
        const fpk_object ball = put(&d, sphere_object(vec(0, 0, -2), 60));
        uint64_t name = 'a';
        d.query.accept = refuse_named;
        d.query.context = &name;
        for (int i = 0; i < 200; i++) {
            const float x = 50 + 6 * cosf((float)i), y = 50 + 6 * sinf((float)i);
            EXPECT(&d, clicked(&d, x, y, 4).object == ball);
        }
    }
}

Test(filters, the_part_of_a_face_that_the_callback_accepts_hides_surfaces) {
    for (int sort = 0; sort < 4; sort++) {
        for (desk d = {0}; desk_next(&d);) {
            put_triangle(&d, at(&d, 0, 0, 10), at(&d, 100, 0, 10), at(&d, 50, 150, 10));
            const fpk_vec3 middle_of_it = at(&d, 57, 50, 20);
            const float size = fabsf(at(&d, 52, 50, 20).x);
            const fpk_vec3 half = vec(size, size, size);
            const model_object shapes[] = {
                box_object(vec_sub(middle_of_it, half), vec_add(middle_of_it, half)),
                sphere_object(middle_of_it, size),
                capsule_object(middle_of_it, at(&d, 70, 50, 20), size)};
            const fpk_object behind =
                sort < 3 ? put(&d, shapes[sort]) : put_card(&d, (fpk_rect){55, 45, 9, 9}, 20);
            d.query.accept = refuse_clear_part;
            d.query.context = &d;
            EXPECT_NAMES(&d, in_rect(&d, middle, FPK_SELECT_VISIBLE), "a");
            EXPECT(&d, clicked(&d, 50, 50, 8).object != behind);
            EXPECT(&d, snap(&d, 50, 50, 8, FPK_SNAP_SURFACE).hit.object != behind);

            amend(&d, object_under(newest(&d), matrix_scaling(vec(-1, 1, 1)))); /* in the clear */
            EXPECT(&d, clicked(&d, 50, 50, 8).object == behind);
            EXPECT(&d, snap(&d, 50, 50, 8, FPK_SNAP_SURFACE).hit.object == behind);
        }
    }
}
