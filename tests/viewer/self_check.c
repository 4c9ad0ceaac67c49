#include "driver.h"

#include <string.h>

VIEWER_SUITE(self_check);

static const char *const cameras[] = {"perspective: ", "orthographic: ", "reversed-z: "};

struct figures {
    double wrong, covered, on_silhouettes;
};

static struct figures figures_of(const struct outcome *outcome, const char *camera) {
    struct figures figures;
    read_numbers(outcome->output, camera, &figures.wrong, 1);
    const char *line = strstr(outcome->output, camera);
    read_numbers(line, "(", &figures.covered, 1);
    read_numbers(line, "; ", &figures.on_silhouettes, 1);
    return figures;
}

static void expect_agreement(const char *const *arguments) {
    const struct outcome outcome = viewer_run(arguments);
    cr_assert_eq(outcome.status, 0, "%s", outcome.output);
    for (size_t i = 0; i < 3; i++) {
        const struct figures figures = figures_of(&outcome, cameras[i]);
        cr_expect_eq(figures.wrong, 0, "%s", outcome.output);
        cr_expect_gt(figures.covered, 8000, "%s", outcome.output);
        cr_expect_lt(figures.on_silhouettes, figures.covered / 50, "%s", outcome.output);
    }
}

Test(self_check, agrees_on_the_built_in_scene) {
    expect_agreement(WORDS("--self-check", "--size", "640x400"));
}

/* The gizmo stands inside the ball, so only its priority makes the picks agree. */
Test(self_check, agrees_on_the_gizmo) {
    const char *const *arguments = WORDS("--self-check", "--size", "400x300", "--objects", "4",
                                         "--orbit", "0,0", "--click", "90,150", "--log");
    cr_assert_not_null(strstr(viewer_run(arguments).output, "click \"ball 3\""));
    expect_agreement(arguments);
}

Test(self_check, agrees_on_a_section_and_its_caps) {
    expect_agreement(WORDS("--self-check", "--size", "640x400", "--keys", "c"));
    expect_agreement(WORDS("--self-check", "--size", "480x360", "--objects", "9", "--orbit",
                           "-60,20", "--keys", "cc"));
}

Test(self_check, agrees_on_a_hidden_object_and_on_a_locked_one) {
    for (int i = 0; i < 2; i++) {
        expect_agreement(WORDS("--self-check", "--size", "400x300", "--objects", "4", "--orbit",
                               "0,0", "--click", "90,150", "--keys", i == 0 ? "v" : "n"));
    }
}

Test(self_check, agrees_on_thousands_of_objects_from_below) {
    expect_agreement(
        WORDS("--self-check", "--size", "401x333", "--objects", "2000", "--orbit", "-110,-35"));
}

Test(self_check, agrees_on_a_real_model) {
    const char *engine = MODELS "/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb";
    expect_agreement(WORDS(engine, "--self-check", "--size", "480x360"));
}

Test(self_check, fails_when_picks_are_one_pixel_off) {
    const struct outcome outcome =
        viewer_run(WORDS("--self-check", "--size", "320x200", "--pick-offset", "1"));
    cr_assert_eq(outcome.status, 1, "%s", outcome.output);
    for (size_t i = 0; i < 3; i++) {
        cr_expect_gt(figures_of(&outcome, cameras[i]).wrong, 200, "%s", outcome.output);
    }
}
