#include "driver.h"

#include <string.h>

VIEWER_SUITE(flags);

static bool shows_the_same(const image *wanted, const image *shown) {
    cr_assert(shown->width == wanted->width && shown->height == wanted->height);
    return memcmp(shown->pixels, wanted->pixels, (size_t)4 * shown->width * shown->height) == 0;
}

static image picture_from(const char *size, const char *orbit) {
    return viewer_screenshot(
        "a.PNG", WORDS("--size", size, "--orbit", orbit, "--no-hud", "--screenshot=a.PNG"));
}

Test(flags, take_the_values_that_the_command_takes) {
    image plain = picture_from("120x80", "30.5,20");
    image respelled = picture_from("120 X 80", "390.5 2e1");
    image whole_degrees = picture_from("120,80", "30,20");
    cr_expect(shows_the_same(&plain, &respelled));
    cr_expect_not(shows_the_same(&plain, &whole_degrees));
    image_free(&plain);
    image_free(&respelled);
    image_free(&whole_degrees);
}
