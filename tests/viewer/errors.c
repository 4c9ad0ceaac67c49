#include "driver.h"

#include "support/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

VIEWER_SUITE(errors);

static void expect_refusal(const char *const *arguments, int status, const char *words) {
    const struct outcome outcome = viewer_run(arguments);
    cr_expect_eq(outcome.status, status, "%s", outcome.output);
    const char *line = strstr(outcome.output, "fastpick-viewer: ");
    cr_assert_not_null(line, "%s", outcome.output);
    cr_expect_not_null(strstr(line, words), "%s", line);
    cr_expect_str_eq(strchr(line, '\n'), "\n", "more than one line: %s", line);
}

Test(errors, in_the_arguments_are_named) {
    expect_refusal(WORDS("--sise", "1x1"), 2, "no flag --sise");
    expect_refusal(WORDS("--size", "640"), 2, "--size needs a width and a height");
    expect_refusal(WORDS("--size=20000x10"), 2, "16384");
    expect_refusal(WORDS("--orbit", "0,91"), 2, "a pitch from -90 to 90");
    expect_refusal(WORDS("--up", "0,0,0"), 2, "--up needs x, y, z or a direction that is not zero");
    expect_refusal(WORDS("--up", "zz"), 2, "--up needs");
    expect_refusal(WORDS("--log=1"), 2, "--log takes no value");
    expect_refusal(WORDS("--objects", "0"), 2, "from 1 to");
    expect_refusal(WORDS("--keys", "c1"), 2, "--keys needs letters");
    expect_refusal(WORDS("--screenshot"), 2, "--screenshot needs the name");
    expect_refusal(WORDS("a.obj", "b.obj"), 2, "one model");
    const struct outcome help = viewer_run(WORDS("--help"));
    cr_expect(help.status == 0 && strstr(help.output, "--self-check") != NULL);
}

Test(errors, in_files_are_named) {
    cr_assert_null(file_replace("broken.glb", "glTF", 4));
    expect_refusal(WORDS("absent 모델.obj"), 1, "absent 모델.obj: ");
    expect_refusal(WORDS("broken.glb"), 1, "broken.glb: ");
    expect_refusal(WORDS("--font", "broken.glb"), 1, "not a TrueType font");
    expect_refusal(WORDS("--screenshot", "absent/a.png", "--size", "8x8"), 1, "absent/a.png: ");
}

static void expect_damaged_font(const void *bytes, size_t size) {
    cr_assert_null(file_replace("bad.ttf", bytes, size));
    expect_refusal(WORDS("--font", "bad.ttf", "--screenshot", "a.png"), 1,
                   "bad.ttf: the font is cut short or damaged");
}

Test(errors, name_a_font_that_points_past_its_end) {
    static const char collection[] = "ttcf\0\1\0\0\0\0\0\1\x7F\0\0\0";
    expect_damaged_font(collection, sizeof collection);
    /* One table, whose offset and length add up to 0 in 32 bits. */
    static const char wrapping[] = "\0\1\0\0\0\1\0\0\0\0\0\0cmap\0\0\0\0\xF0\0\0\0\x10\0\0\0";
    expect_damaged_font(wrapping, sizeof wrapping);
}

Test(errors, name_a_font_that_is_cut_short) {
    file_contents font;
    if (file_read("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", &font) != NULL) {
        cr_skip_test("no DejaVu Sans (fonts-dejavu-core)");
    }
    const size_t sizes[] = {20, 300, 3000, font.size / 2, font.size - 4};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        expect_damaged_font(font.bytes, sizes[i]);
    }
    cr_assert_null(file_replace("whole.ttf", font.bytes, font.size));
    free(font.bytes);
    cr_expect_eq(viewer_run(WORDS("--font", "whole.ttf", "--screenshot", "a.png")).status, 0);
}

Test(errors, keep_a_screenshot_off_the_model) {
    static const char triangle[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    cr_assert_null(file_replace("self.obj", triangle, sizeof triangle - 1));
    cr_assert_eq(link("self.obj", "alias.png"), 0);
    expect_refusal(WORDS("self.obj", "--screenshot", "./self.obj"), 2, "overwrite the model");
    expect_refusal(WORDS("self.obj", "--screenshot", "alias.png"), 2, "overwrite the model");
    expect_refusal(WORDS("--screenshot", "self.obj"), 2, "must end in .png");
    expect_refusal(WORDS("--screenshot", "-"), 2, "must end in .png");
    file_contents kept;
    cr_assert_null(file_read("self.obj", &kept));
    cr_expect_str_eq((const char *)kept.bytes, triangle);
    free(kept.bytes);
}

Test(errors, say_that_there_is_no_display) {
    unsetenv("DISPLAY");
    expect_refusal(WORDS("--log"), 1, "no display");
}

Test(errors, say_that_there_is_no_device) {
    setenv("MESA_GL_VERSION_OVERRIDE", "2.1", 1);
    setenv("MESA_EXTENSION_MAX_YEAR", "2003", 1);
    expect_refusal(WORDS("--self-check"), 1, "no graphics device");
}
