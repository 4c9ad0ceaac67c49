#include "pointer.h"

#include "support/clock.h"

#include <math.h>
#include <string.h>

#define FRONT_VIEW "--orbit", "0,0", "--ortho", "--no-hud", "--size", "480x320"

struct card wait_for_card(double least_unit) {
    const double deadline = clock_seconds() + 30;
    struct card card = {0};
    while (card.unit < least_unit) {
        cr_assert(clock_seconds() < deadline, "the window shows no card");
        image picture = window_picture();
        card = find_card(&picture);
        image_free(&picture);
    }
    return card;
}

void wait_for_color(struct spot spot, const uint8_t rgb[3]) {
    const double deadline = clock_seconds() + 30;
    for (bool found = false; !found;) {
        cr_assert(clock_seconds() < deadline, "no mark at %d,%d", spot.x, spot.y);
        image picture = window_picture();
        found = memcmp(pixel_at(&picture, spot), rgb, 3) == 0;
        image_free(&picture);
    }
}

struct card start_in_front(const char *objects) {
    viewer_start(WORDS("--objects", objects, FRONT_VIEW));
    return wait_for_card(20);
}

void wait_for_hue(struct spot spot, enum hue hue) {
    const double deadline = clock_seconds() + 30;
    for (bool found = false; !found;) {
        cr_assert(clock_seconds() < deadline, "no hue %d at %d,%d", hue, spot.x, spot.y);
        image picture = window_picture();
        found = hue_at(&picture, spot) == hue;
        image_free(&picture);
    }
}

void move_to(struct spot spot) {
    xdotool("mousemove --window $W %d %d", spot.x, spot.y);
}

const char *click(struct spot spot) {
    move_to(spot);
    xdotool("click --delay 0 1");
    return viewer_expect("click ");
}

void begin_drag(int button, struct spot from, struct spot to) {
    move_to(from);
    xdotool("mousedown %d", button);
    move_to(to);
}

void drag(int button, struct spot from, struct spot to) {
    begin_drag(button, from, to);
    xdotool("mouseup %d", button);
}

void expect_point(const char *line, const char *after, double x, double y, double z,
                  double tolerance) {
    double point[3];
    read_numbers(line, after, point, 3);
    cr_expect(hypot(hypot(point[0] - x, point[1] - y), point[2] - z) <= tolerance,
              "%s is not %g %g %g", line, x, y, z);
}

void expect_number(const char *start, double wanted, double tolerance) {
    double number = 0;
    read_numbers(viewer_expect(start), "", &number, 1);
    cr_expect(fabs(number - wanted) <= tolerance, "%s %.12g is not %.12g", start, number, wanted);
}

void expect_name(const char *line, const char *name) {
    cr_expect_not_null(strstr(line, name), "%s is not %s", line, name);
}
