/* Edit mode on the card, whose middle a ball hides. Its diagonal rises to the right. */
#include "pointer.h"

VIEWER_SUITE(edit_mode);

static const uint8_t selected_color[] = {0xFF, 0xAE, 0x42};

static struct card start_editing(const char *keys, const char *kind) {
    const struct card card = start_in_front("4");
    expect_name(click(card_spot(card, -0.9, 0.9)), "card 1");
    xdotool("key %s", keys);
    viewer_expect(kind);
    return card;
}

static void expect_rectangle(struct card card, const double corners[4], const char *selected) {
    drag(1, card_spot(card, corners[0], corners[1]), card_spot(card, corners[2], corners[3]));
    cr_expect_str_eq(viewer_expect("selected "), selected);
}

Test(edit_mode, a_rectangle_selects_vertices_and_shift_adds_to_them) {
    const struct card card = start_editing("e", "editing vertices");
    expect_rectangle(card, (double[]){0.7, 1.1, 1.1, -1.1}, "2 vertices");
    wait_for_color(card_spot(card, 1, 1), selected_color);
    xdotool("keydown shift");
    expect_rectangle(card, (double[]){1.1, 1.1, -1.05, 0.7}, "3 vertices");
    xdotool("keyup shift");
    move_to(card_spot(card, -0.97, 0.97));
    xdotool("click --delay 0 1");
    cr_expect_str_eq(viewer_expect("selected "), "1 vertices");
    wait_for_hue(card_spot(card, 0.97, 0.97), HUE_GREEN);
    wait_for_color(card_spot(card, -1, 1), selected_color);
    viewer_quit();
}

static void expect_lasso_in_middle(struct card card, const char *selected) {
    begin_drag(1, card_spot(card, -0.3, 0.2), card_spot(card, 0.3, 0.2));
    viewer_expect("region 2 points"); /* Windows merges the moves that a program has yet to see */
    move_to(card_spot(card, 0, -0.3));
    xdotool("mouseup 1");
    cr_expect_str_eq(viewer_expect("selected "), selected);
}

Test(edit_mode, a_lasso_selects_a_hidden_edge_only_with_x_ray) {
    const struct card card = start_editing("l e e", "editing edges");
    expect_lasso_in_middle(card, "0 edges");
    xdotool("key x");
    expect_lasso_in_middle(card, "1 edges");
    wait_for_color(card_spot(card, 0.4, 0.4), selected_color);
    viewer_quit();
}

Test(edit_mode, a_brush_selects_faces_and_the_object_comes_back) {
    const struct card card = start_editing("l l e e e", "editing faces");
    drag(1, card_spot(card, 1.1, -0.9), card_spot(card, 1.1, -0.6));
    cr_expect_str_eq(viewer_expect("selected "), "1 faces");
    wait_for_color(card_spot(card, 0.8, -0.9), selected_color);
    wait_for_hue(card_spot(card, -0.85, 0.85), HUE_RED);
    xdotool("key e");
    viewer_expect("editing nothing");
    xdotool("key v");
    viewer_expect("hidden 1");
    viewer_quit();
}

Test(edit_mode, does_not_start_without_one_mesh) {
    const struct card card = start_in_front("4");
    expect_name(click(card_spot(card, 0, 0)), "ball 3");
    xdotool("key e");
    cr_expect_str_eq(viewer_expect("editing "), "nothing");
    viewer_quit();
}
