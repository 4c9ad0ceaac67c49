/* Whatever is up, and however far the model is from zero, positions are those of its file. */
#include "gltf.h"
#include "pointer.h"

#include "support/file.h"

#include <stdlib.h>

VIEWER_SUITE(coordinates);

#define FRONT_VIEW "--orbit", "0,0", "--ortho", "--no-hud", "--size", "320x320"

static void save_card(const char *node) {
    const struct part card = {
        "card", node, .material = "\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":0}}"};
    save_card_texture("card.png");
    save_gltf(&card, 1, "\"images\":[{\"uri\":\"card.png\"}],\"textures\":[{\"source\":0}]");
}

/* The card stands upright on a map, facing -y. Floats are 0.25 apart at its y. */
Test(coordinates, are_the_files_on_a_far_model_with_z_up) {
    skip_under_wine();
    save_card("\"matrix\":[1,0,0,0, 0,0,1,0, 0,-1,0,0, 512345.678,4123456.789,1234.5678,1]");
    viewer_start(WORDS("model.gltf", "--up", "z", FRONT_VIEW));
    const struct card card = wait_for_card(100);
    const char *line = click(card_spot(card, -0.6, -0.4));
    expect_point(line, " at ", 512345.078, 4123456.789, 1234.1678, 2 / card.unit);
    expect_name(line, " 4123456.789 ");

    drag(1, card_spot(card, 0, 0), card_spot(card, 0, 0.5));
    expect_point(viewer_expect("moved"), "", 0, 0, 0.5, 2 / card.unit);
    xdotool("key g");
    expect_number("dropped", 0.5, 2 / card.unit);

    xdotool("key c c c");
    expect_number("section z", 1234.5678, 1e-5);
    expect_number("section x", 512345.678, 1e-5);
    expect_number("section y", 4123456.789, 1e-5);
    viewer_quit();
}

static image picture_with_up(const char *node, const char *up) {
    save_card(node);
    return viewer_screenshot("a.png",
                             WORDS("model.gltf", "--up", up, "--orbit", "40,25", "--no-hud",
                                   "--size", "160x120", "--screenshot", "a.png"));
}

/* The camera, the light and the grid all turn with the model. */
Test(coordinates, give_the_same_picture_whichever_way_is_up) {
    image y_up = picture_with_up("\"scale\":[1,1,1]", "Y");
    image z_up = picture_with_up("\"matrix\":[1,0,0,0, 0,0,1,0, 0,-1,0,0, 0,0,0,1]", "0,0,5");
    size_t different = 0;
    for (size_t i = 0; i < (size_t)4 * y_up.width * y_up.height; i++) {
        different += abs(y_up.pixels[i] - z_up.pixels[i]) > 2;
    }
    cr_expect_lt(different, 40, "%zu", different);
    image_free(&y_up);
    image_free(&z_up);
}

Test(coordinates, that_are_too_coarse_get_a_warning) {
    need_assimp();
    static const struct {
        char header[80];
        uint32_t count;
        float normal[3], corners[3][3];
        uint16_t attributes;
    } stl = {.count = 1, .corners = {{4e6F, 0, 0}, {4e6F + 2, 0, 0}, {4e6F, 2, 0}}};
    cr_assert_null(file_replace("far.stl", &stl, 134)); /* without the struct's padding */
    const struct outcome outcome =
        viewer_run(WORDS("far.stl", "--size", "8x8", "--screenshot", "a.png"));
    cr_expect_eq(outcome.status, 0);
    expect_name(outcome.output, "0.25 apart");
}
