#include "pointer.h"

#include <math.h>

VIEWER_SUITE(mouse);

Test(mouse, clicks_land_under_the_cursor_also_after_a_resize) {
    struct card card = start_in_front("1");
    const char *line = click(card_spot(card, 0.7, -0.4));
    expect_name(line, "\"card 1\" primitive 0");
    expect_point(line, " at ", 0.7, 0.6, 0, 1.5 / card.unit);
    line = click(card_spot(card, -0.5, 0.8));
    expect_name(line, "\"card 1\" primitive 1");
    expect_point(line, " at ", -0.5, 1.8, 0, 1.5 / card.unit);

    /* A click forgives three pixels, and not twelve. */
    line = click(card_spot(card, -1 - 3 / card.unit, 0));
    expect_point(line, " at ", -1, 1, 0, 1.5 / card.unit);
    expect_name(click(card_spot(card, -1 - 12 / card.unit, 0)), "nothing");

    xdotool("windowmove $W 0 0 windowsize $W 900 500 mousemove 1279 799");
    viewer_expect("frame 900x500");
    card = wait_for_card(230);
    expect_point(click(card_spot(card, 0.8, 0.9)), " at ", 0.8, 1.9, 0, 1.5 / card.unit);
    viewer_quit();
}

Test(mouse, the_hit_and_a_frozen_ray_stay_on_the_object) {
    static const uint8_t hit_color[] = {0x5E, 0xF0, 0xE0};
    static const uint8_t ray_color[] = {0xFF, 0x8A, 0xD0};
    const struct card card = start_in_front("1");
    const struct spot hit = card_spot(card, -0.7, -0.3);
    const struct spot ray = card_spot(card, -0.3, 0.6);
    click(hit);
    wait_for_color(hit, hit_color);
    move_to(ray);
    xdotool("key r");
    wait_for_color(ray, ray_color);
    drag(2, hit, (struct spot){hit.x + 70, hit.y + 20});
    wait_for_color((struct spot){hit.x + 70, hit.y + 20}, hit_color);
    wait_for_color((struct spot){ray.x + 70, ray.y + 20}, ray_color);
    viewer_quit();
}

static double step_bvh_level(const char *key) {
    xdotool("key %s", key);
    double aabbs = 0;
    read_numbers(viewer_expect("tree "), "", &aabbs, 1);
    return aabbs;
}

Test(mouse, the_bvh_is_shown_level_by_level_and_then_no_more) {
    viewer_start(WORDS("--objects", "20", "--size", "160x120", "--no-hud"));
    cr_expect_eq(step_bvh_level("b"), 1, "the root");
    double uploaded = 0;
    read_numbers(viewer_expect("frame "), "uploaded ", &uploaded, 1);
    cr_expect_gt(uploaded, 0, "its AABB must be drawn");
    cr_expect_eq(step_bvh_level("shift+b"), 0);
    double most = 0;
    double aabbs = step_bvh_level("b");
    while (aabbs != 0) {
        cr_assert_gt(aabbs, most);
        most = aabbs;
        aabbs = step_bvh_level("b");
    }
    cr_expect_gt(most, 1);
    viewer_quit();
}

Test(mouse, hover_highlights_and_uploads_little) {
    viewer_start(WORDS("--objects", "900", "--size", "240x160", "--orbit", "0,90", "--no-hud"));
    xdotool("key b key b");
    move_to((struct spot){120, 80});
    viewer_expect("hover \"");
    double figure = 0;
    const char *line = viewer_expect("frame ");
    read_numbers(line, "draws ", &figure, 1);
    cr_expect_eq(figure, 10, "the backdrop, eight kinds of object, and all guides");

    xdotool("mousemove 1279 799");
    viewer_expect("hover nothing");
    read_numbers(viewer_expect("frame "), "uploaded ", &figure, 1);
    cr_expect(figure > 0 && figure < 900 * 64 / 10.0, "%g bytes", figure);
    xdotool("key k");
    read_numbers(viewer_expect("frame "), "uploaded ", &figure, 1);
    cr_expect_eq(figure, 0);

    xdotool("key space");
    for (int frame = 0; frame < 10 && figure == 0; frame++) {
        read_numbers(viewer_expect("frame "), "uploaded ", &figure, 1);
    }
    cr_expect_geq(figure, 900 * 64, "all of them move");
    viewer_quit();
}

Test(mouse, the_gizmo_drags_along_its_axis) {
    const struct card card = start_in_front("1");
    click(card_spot(card, -0.5, -0.5));
    const struct spot arrow = card_spot(card, 60 / card.unit, 0);
    move_to(arrow);
    viewer_expect("hover \"gizmo x\"");
    drag(1, arrow, (struct spot){arrow.x + 50, arrow.y - 30});
    const double shift = 50 / card.unit;
    expect_point(viewer_expect("moved"), "", shift, 0, 0, 1 / card.unit);
    expect_name(click(card_spot(card, 0.9 + shift, -0.5)), "card 1");

    /* Escape takes a drag back. */
    const struct spot up_arrow = card_spot(card, shift, 60 / card.unit);
    begin_drag(1, up_arrow, (struct spot){up_arrow.x, up_arrow.y + 100});
    viewer_expect("grab \"gizmo y\"");
    xdotool("key Escape mouseup 1");
    expect_point(viewer_expect("moved"), "", 0, 0, 0, 0);
    expect_name(click(card_spot(card, 0, 0.9)), "card 1");
    expect_name(click(card_spot(card, -0.9, 0)), "nothing");

    xdotool("mousemove 1279 799");
    cr_expect_float_eq(wait_for_card(20).x, card.x + 50, 1.5, "it must be drawn where it went");
    viewer_quit();
}

Test(mouse, losing_the_focus_takes_a_drag_back) {
    const struct card card = start_in_front("1");
    click(card_spot(card, -0.5, -0.5));
    begin_drag(1, card_spot(card, 60 / card.unit, 0), card_spot(card, 1, 0));
    viewer_expect("grab \"gizmo x\"");
    take_focus_away();
    expect_point(viewer_expect("moved"), "", 0, 0, 0, 0);
    xdotool("mouseup 1 windowfocus --sync $W");
    expect_name(click(card_spot(card, -0.9, -0.5)), "card 1");
    viewer_quit();
}

Test(mouse, clicks_cycle_and_the_gizmo_snaps) {
    const struct card card = start_in_front("4");
    const struct spot middle = card_spot(card, 0, 0);
    expect_name(click(middle), "ball 3");
    expect_name(click(middle), "card 1");
    expect_name(click(middle), "ball 3");

    xdotool("key s");
    const struct spot corner = card_spot(card, -1, 1);
    drag(1, middle, (struct spot){corner.x + 5, corner.y + 4});
    const char *line = viewer_expect("moved");
    expect_name(line, "to vertex");
    expect_point(line, "", -1, 1, -3.4, 1e-4);
    viewer_quit();
}

static void expect_marquee(struct card card, double half_side, const char *count) {
    xdotool("key Escape");
    viewer_expect("selected 0");
    drag(1, card_spot(card, half_side, half_side), card_spot(card, -half_side, -half_side));
    cr_expect_str_eq(viewer_expect("selected "), count);
}

Test(mouse, regions_select_by_the_mode) {
    const struct card card = start_in_front("4");
    expect_marquee(card, 0.3, "2");
    xdotool("key m"); /* enclosed */
    expect_marquee(card, 0.3, "0");
    expect_marquee(card, 1.03, "2");
    xdotool("key m"); /* visible */
    expect_marquee(card, 0.3, "1");

    /* The lasso cuts off a corner of the card. The rectangle around it would touch the ball. */
    xdotool("key m key l");
    begin_drag(1, card_spot(card, 0.5, 1.2), card_spot(card, 1.2, 1.2));
    viewer_expect("region 2 points"); /* Windows merges the moves that a program has yet to see */
    move_to(card_spot(card, 1.2, 0.5));
    xdotool("mouseup 1");
    cr_expect_str_eq(viewer_expect("selected "), "1");

    xdotool("keydown shift");
    expect_name(click(card_spot(card, -0.4, -0.4)), "ball 3");
    cr_expect_str_eq(viewer_expect("selected "), "2");
    click(card_spot(card, -0.4, -0.4));
    cr_expect_str_eq(viewer_expect("selected "), "1");
    xdotool("keyup shift");
    viewer_quit();
}

Test(mouse, the_camera_pans_zooms_frames_and_orbits) {
    const struct card card = start_in_front("1");
    const double tolerance = 3 / card.unit;
    const struct spot from = card_spot(card, 0.5, 0.5);
    const struct spot to = {from.x - 90, from.y + 40};
    drag(2, from, to);
    xdotool("click --delay 0 4 click --delay 0 4 click --delay 0 4");
    expect_point(click(to), " at ", 0.5, 1.5, 0, tolerance);
    double point[3];
    read_numbers(click((struct spot){to.x - 100, to.y}), " at ", point, 3);
    cr_expect_lt(0.5 - point[0], 80 / card.unit, "it must have zoomed in");

    xdotool("key f");
    expect_point(click(from), " at ", 0.5, 1.5, 0, tolerance);
    drag(3, from, (struct spot){from.x - 150, from.y});
    read_numbers(click(from), " at ", point, 3);
    cr_expect_gt(point[0], 0.7, "seen at a slant, the card is narrower");
    viewer_quit();
}
