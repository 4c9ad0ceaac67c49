#include "driver.h"

#include <string.h>

VIEWER_SUITE(hud);

/* At twice the size, strokes are wide enough for pixels of the labels' own colour. */
static size_t label_pixels_in_bar(const char *size) {
    static const uint8_t label[] = {0x92, 0x9D, 0xAD};
    enum { ROWS_BELOW_THE_PANELS = 300 };
    const struct outcome outcome = viewer_run(
        WORDS("--objects", "1", "--scale", "200", "--size", size, "--screenshot", "bar.png"));
    cr_assert_eq(outcome.status, 0, "%s", outcome.output);
    image picture;
    cr_assert_null(image_read("bar.png", &picture));
    const size_t end = (size_t)picture.width * picture.height;
    size_t count = 0;
    for (size_t i = end - (size_t)picture.width * ROWS_BELOW_THE_PANELS; i < end; i++) {
        count += memcmp(picture.pixels + 4 * i, label, sizeof label) == 0;
    }
    image_free(&picture);
    return count;
}

Test(hud, shows_the_whole_bar_in_a_narrow_window) {
    const size_t whole = label_pixels_in_bar("2400x900");
    cr_assert_gt(whole, 500);
    cr_expect_eq(label_pixels_in_bar("1600x900"), whole);
    cr_expect_eq(label_pixels_in_bar("640x900"), whole);
}
