/* The brush on objects, hide and lock, the section plane, dropping and the measure tool. */
#include "pointer.h"

#include <math.h>
#include <stdio.h>

VIEWER_SUITE(tools);

Test(tools, a_brush_selects_what_is_within_its_radius_of_the_stroke) {
    const struct card card = start_in_front("1");
    xdotool("key l l");
    const double near = 1 + 15 / card.unit, far = 1 + 25 / card.unit;
    drag(1, card_spot(card, near, 0.5), card_spot(card, near, -0.5));
    cr_expect_str_eq(viewer_expect("selected "), "1");
    drag(1, card_spot(card, far, 0.5), card_spot(card, far, -0.5));
    cr_expect_str_eq(viewer_expect("selected "), "0");
    viewer_quit();
}

Test(tools, a_hidden_object_is_neither_drawn_nor_picked) {
    const struct card card = start_in_front("4");
    const struct spot behind_ball = card_spot(card, -0.5, 0.5);
    expect_name(click(behind_ball), "ball 3");
    xdotool("key v mousemove 1279 799");
    cr_expect_str_eq(viewer_expect("hidden "), "1 locked 0");
    wait_for_hue(behind_ball, HUE_RED);
    expect_name(click(behind_ball), "card 1");
    xdotool("key shift+v");
    cr_expect_str_eq(viewer_expect("hidden "), "0 locked 0");
    expect_name(click(card_spot(card, -0.5, -0.5)), "ball 3");
    viewer_quit();
}

Test(tools, a_locked_object_hides_but_is_never_selected) {
    const struct card card = start_in_front("4");
    const struct spot behind_ball = card_spot(card, -0.4, 0.4);
    expect_name(click(behind_ball), "ball 3");
    xdotool("key n");
    cr_expect_str_eq(viewer_expect("hidden "), "0 locked 1");
    expect_name(click(behind_ball), "nothing");
    xdotool("key x");
    expect_name(click(behind_ball), "card 1");
    xdotool("key x key Escape key shift+n");
    cr_expect_str_eq(viewer_expect("hidden "), "0 locked 0");
    expect_name(click(behind_ball), "ball 3");
    viewer_quit();
}

static double section_height(void) {
    double height = 0;
    read_numbers(viewer_expect("section y"), "", &height, 1);
    return height;
}

static void expect_section_at(double expected, double tolerance) {
    const double height = section_height();
    cr_expect_float_eq(height, expected, tolerance);
}

Test(tools, the_section_plane_is_dragged_and_cuts_the_picture_and_the_picks_alike) {
    const struct card card = start_in_front("1");
    const struct spot handle = card_spot(card, 0, 0), low = card_spot(card, -0.6, 0.4),
                      high = card_spot(card, -0.6, 0.8);
    xdotool("key c");
    expect_section_at(1, 1e-3);
    wait_for_hue(low, HUE_NONE);
    expect_name(click(low), "nothing");
    drag(1, handle, card_spot(card, 0.3, 0.6));
    expect_section_at(1.6, 2 / card.unit);
    wait_for_hue(low, HUE_RED);
    wait_for_hue(high, HUE_NONE);
    expect_name(click(high), "nothing");

    begin_drag(1, card_spot(card, 0, 0.6), handle);
    viewer_expect("grab section");
    xdotool("key Escape mouseup 1");
    expect_section_at(1.6, 2 / card.unit);
    expect_name(click(low), "card 1");
    viewer_quit();
}

Test(tools, a_cut_ball_has_a_cap_that_is_drawn_and_clicked) {
    const struct spot on_ball = {110, 290};
    viewer_start(
        WORDS("--objects", "4", "--orbit", "0,90", "--ortho", "--no-hud", "--size", "400x400"));
    xdotool("key c");
    const double height = section_height();
    wait_for_hue(on_ball, HUE_RED);
    const char *line = click(on_ball);
    expect_name(line, "\"ball 3\" cap 0");
    double point[3];
    read_numbers(line, " at ", point, 3);
    cr_expect_float_eq(point[1], height, 1e-4);
    viewer_quit();
}

Test(tools, the_section_is_outlined_where_it_cuts) {
    static const uint8_t contour_color[] = {0xFF, 0xE9, 0xE0};
    const struct card card = start_in_front("1");
    xdotool("key c");
    expect_section_at(1, 1e-3);
    wait_for_color(card_spot(card, -0.6, 0), contour_color);
    wait_for_color(card_spot(card, 0.9, 0), contour_color);
    viewer_quit();
}

static void expect_drop(double fall, double tolerance) {
    xdotool("key g");
    expect_number("dropped", fall, tolerance);
}

/* The card alone stands on the floor. */
Test(tools, a_lifted_object_drops_back_to_the_floor_and_stays) {
    const struct card card = start_in_front("1");
    expect_drop(0, 0);
    expect_name(click(card_spot(card, -0.6, -0.6)), "card 1");
    drag(1, card_spot(card, 0, 0), card_spot(card, 0, 0.5));
    expect_drop(0.5, 2 / card.unit);
    expect_drop(0, 1e-4);
    viewer_quit();
}

/* Two slanted quads float 1 and 3 above a third, and the upper is first in the file. */
Test(tools, dropped_objects_land_on_each_other_from_the_lowest_up) {
    need_assimp();
    FILE *file = fopen("stack.obj", "w");
    cr_assert_not_null(file);
    const int heights[] = {3, 1, 0};
    for (size_t i = 0; i < 3; i++) {
        const int y = heights[i];
        fprintf(file, "o part%d\nv 0 %d 0\nv 2 %d 0\nv 2 %d.5 1\nv 0 %d.5 1\nf -4 -3 -2 -1\n", y, y,
                y, y, y);
    }
    fclose(file);
    viewer_start(WORDS("stack.obj", "--orbit", "0,0", "--no-hud", "--size", "400x400"));
    drag(1, (struct spot){2, 2}, (struct spot){397, 397});
    cr_expect_str_eq(viewer_expect("selected "), "3");
    expect_drop(3, 1e-3);
    expect_drop(0, 1e-3);
    viewer_quit();
}

static const char *measure(struct spot from, struct spot to, double length) {
    move_to(from);
    xdotool("click --delay 0 1");
    move_to(to);
    xdotool("click --delay 0 1");
    const char *line = viewer_expect("measured");
    double measured = 0;
    read_numbers(line, "", &measured, 1);
    cr_expect_float_eq(measured, length, 1e-4);
    return line;
}

Test(tools, the_measure_tool_joins_two_snaps) {
    static const uint8_t line_color[] = {0x5E, 0xF0, 0xE0};
    const struct card card = start_in_front("1");
    xdotool("key d");
    const struct spot corner = card_spot(card, -0.97, 0.96);
    expect_name(measure(corner, card_spot(card, 0.96, -0.98), sqrt(8)), "from vertex to vertex");
    wait_for_color(card_spot(card, 1, -1), line_color);
    expect_name(measure(card_spot(card, 0.97, 0.03), corner, sqrt(5)), "from midpoint to vertex");
    viewer_quit();
}
