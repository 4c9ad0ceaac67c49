#include "card.h"
#include "gltf.h"

#include "support/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

VIEWER_SUITE(textures);

#define FOLDER "내 모델"
#define FRONT_VIEW "--orbit", "0,0", "--ortho", "--no-hud", "--screenshot", "사진 1.png"

/* `warning` is NULL if there must be none. */
static image screenshot(const char *const *arguments, const char *warning) {
    const struct outcome outcome = viewer_run(arguments);
    cr_assert_eq(outcome.status, 0, "%s", outcome.output);
    const char *said = strstr(outcome.output, warning != NULL ? warning : "fastpick-viewer:");
    cr_expect_eq(said != NULL, warning != NULL, "%s", outcome.output);
    image picture;
    cr_assert_null(image_read("사진 1.png", &picture));
    return picture;
}

static struct card expect_upright_card(const image *picture) {
    const struct card card = find_card(picture);
    cr_assert_gt(card.unit, 0.4 * picture->height);
    cr_expect_eq(hue_at(picture, card_spot(card, -0.6, 0.6)), HUE_RED);
    cr_expect_eq(hue_at(picture, card_spot(card, 0.6, 0.6)), HUE_GREEN);
    cr_expect_eq(hue_at(picture, card_spot(card, -0.6, -0.6)), HUE_BLUE);
    cr_expect_eq(hue_at(picture, card_spot(card, 0.6, -0.6)), HUE_YELLOW);
    return card;
}

/* The range of the red channel over the square of that half-side about the card's centre. */
static int contrast(const image *picture, struct card card, double half_side) {
    const struct spot from = card_spot(card, -half_side, half_side);
    const struct spot to = card_spot(card, half_side, -half_side);
    int darkest = 255;
    int lightest = 0;
    for (int y = from.y; y < to.y; y++) {
        for (int x = from.x; x < to.x; x++) {
            const int level = pixel_at(picture, (struct spot){x, y})[0];
            darkest = level < darkest ? level : darkest;
            lightest = level > lightest ? level : lightest;
        }
    }
    return lightest - darkest;
}

Test(textures, are_upright_and_mipmapped) {
    image picture = screenshot(WORDS("--objects", "1", "--size", "240x180", FRONT_VIEW), NULL);
    cr_assert(picture.width == 240 && picture.height == 180);
    const struct card card = expect_upright_card(&picture);
    cr_expect_leq(contrast(&picture, card, 0.2), 3, "black and white texels must average out");
    const int grey = pixel_at(&picture, card_spot(card, 0, 0))[0];
    cr_expect(grey > 80 && grey < 140, "%d", grey);
    image_free(&picture);
}

Test(textures, show_their_texels_up_close) {
    image picture = screenshot(WORDS("--objects", "1", "--size", "800x800", FRONT_VIEW), NULL);
    cr_expect_gt(contrast(&picture, expect_upright_card(&picture), 0.2), 100);
    image_free(&picture);
}

static void write_text(const char *path, const char *text) {
    cr_assert_null(file_replace(path, text, strlen(text)));
}

/* As a Windows program in Korea might: a BOM, CRLF, capitals, spaces, and a quad. */
static void save_model(void) {
    cr_assert_eq(mkdir(FOLDER, 0700), 0);
    write_text(FOLDER "/카드 1.OBJ",
               "\xEF\xBB\xBFmtllib 카드 1.mtl\r\no 카드\r\nusemtl paper\r\n"
               "v -1.5 -1.5 0\r\nv 1.5 -1.5 0\r\nv 1.5 1.5 0\r\nv -1.5 1.5 0\r\n"
               "vt 0 0\r\nvt 1 0\r\nvt 1 1\r\nvt 0 1\r\nf 1/1 2/2 3/3 4/4\r\n");
}

static void save_material(void) {
    write_text(FOLDER "/카드 1.mtl", "newmtl paper\r\nKd 1.0 1.0 1.0\r\nmap_Kd 무늬 1.PNG\r\n");
}

static image screenshot_of(const char *path, const char *warning) {
    return screenshot(WORDS(path, "--size", "200x200", FRONT_VIEW), warning);
}

static const struct card whole_picture = {100, 100, 100};

Test(textures, come_from_a_model_as_people_save_it) {
    need_assimp();
    save_model();
    save_material();
    save_card_texture(FOLDER "/무늬 1.PNG");
    image picture = screenshot_of(FOLDER "/카드 1.OBJ", NULL);
    expect_upright_card(&picture);
    image_free(&picture);
}

Test(textures, that_are_missing_get_a_warning_and_checks) {
    need_assimp();
    save_model();
    save_material();
    image picture = screenshot_of(FOLDER "/카드 1.OBJ", "무늬 1.PNG");
    cr_expect_gt(contrast(&picture, whole_picture, 0.5), 30);
    image_free(&picture);
}

Test(textures, are_plain_without_a_material_file) {
    need_assimp();
    save_model();
    image picture = screenshot_of(FOLDER "/카드 1.OBJ", NULL);
    cr_expect_leq(contrast(&picture, whole_picture, 0.5), 3);
    cr_expect_gt(pixel_at(&picture, card_spot(whole_picture, 0, 0))[0], 100);
    image_free(&picture);
}

/* Its logo has a blue sky over a green hill. */
Test(textures, may_be_embedded) {
    image picture = screenshot_of(MODELS "/glTF2/BoxTextured-glTF-Binary/BoxTextured.glb", NULL);
    const uint8_t *sky = pixel_at(&picture, card_spot(whole_picture, 0, 0.45));
    const uint8_t *hill = pixel_at(&picture, card_spot(whole_picture, 0, -0.45));
    cr_expect_gt(sky[2], sky[0] + 40);
    cr_expect_gt(hill[1], hill[2] + 40);
    image_free(&picture);
}
