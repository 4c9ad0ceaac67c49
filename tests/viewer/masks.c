/* Green squares with holes stand in front of a blue wall. */
#include "gltf.h"
#include "pointer.h"

#include <string.h>

VIEWER_SUITE(masks);

#define FRONT_VIEW "--orbit", "0,0", "--ortho", "--no-hud", "--size", "480x300"
#define MASK "\"alphaMode\":\"MASK\","
#define AT(x, y) "\"translation\":[" #x "," #y ",0]"
#define TEXTURE(index, alpha)                                                                      \
    "\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":" #index "},"                       \
    "\"baseColorFactor\":[1,1,1," #alpha "]}"
#define COLOR(...) "\"pbrMetallicRoughness\":{\"baseColorFactor\":[" #__VA_ARGS__ "]}"

static const char textures[] =
    "\"images\":[{\"uri\":\"card.png\"},{\"uri\":\"holes.png\"},{\"uri\":\"absent.png\"},"
    "{\"uri\":\"bars.png\"}],"
    "\"samplers\":[{\"wrapS\":33071,\"wrapT\":33648},{\"wrapS\":33648,\"wrapT\":33071}],"
    "\"textures\":[{\"source\":0},{\"source\":1},{\"source\":1,\"sampler\":0},"
    "{\"source\":1,\"sampler\":1},{\"source\":2},{\"source\":3}]";

static const struct part parts[] = {
    {"wall", "\"translation\":[4.5,-1.5,-1],\"scale\":[6,3,0.5]", COLOR(0, 0, 1, 1),
     .is_cube = true},
    {"repeated", AT(3, 0), MASK TEXTURE(1, 1), .is_tiled = true},
    {"clamped across", AT(6, 0), MASK TEXTURE(2, 1), .is_tiled = true},
    {"mirrored across", AT(9, 0), MASK TEXTURE(3, 1), .is_tiled = true},
    {"not masked", AT(0, -3), .material = TEXTURE(1, 0.1)},
    {"faded", AT(3, -3), .material = MASK TEXTURE(1, 0.6)},
    {"strict", AT(6, -3), .material = MASK "\"alphaCutoff\":1," TEXTURE(1, 1)},
    {"bars", AT(9, -3), .material = MASK TEXTURE(5, 1)},
    {"gone", AT(1.5, -1.5) ",\"scale\":[0.4,0.4,1]", .material = MASK COLOR(0, 1, 0, 0.4)},
    {"plain", AT(4.5, -1.5) ",\"scale\":[0.4,0.4,1]", .material = MASK COLOR(0, 1, 0, 0.5)},
    {"lost", AT(7.5, -1.5) ",\"scale\":[0.4,0.4,1]", .material = MASK TEXTURE(4, 1)},
};

/* Wide enough to be scaled down. Its left half has holes far finer than a pixel, in bands that
 * differ once they are averaged. The next quarter has bars of about half a pixel, which a mipmap
 * would lose, and the last is one hole. */
static void save_bars(void) {
    enum { WIDTH = 16384, BAND = 1024 };
    image bars;
    cr_assert_null(image_create(WIDTH, 1, &bars));
    for (size_t x = 0; x < WIDTH; x++) {
        const bool is_solid = x < WIDTH / 2 ? (x % 4 == 0) == (x / BAND % 2 == 0)
                                            : x < WIDTH * 3 / 4 && x % 280 < 110;
        memcpy(bars.pixels + 4 * x, (uint8_t[]){0, 255, 0, is_solid ? 255 : 0}, 4);
    }
    cr_assert_null(image_write_png("bars.png", &bars));
    image_free(&bars);
}

/* The top left quarter is clear, and the top right one partly. */
static void save_textures(void) {
    static const uint8_t quarters[4][4] = {
        {0, 255, 0, 0}, {0, 255, 0, 160}, {0, 255, 0, 255}, {0, 255, 0, 255}};
    save_quarters("holes.png", 6, quarters);
    save_card_texture("card.png");
    save_bars();
}

static void save_wall(void) {
    save_textures();
    save_gltf(parts, sizeof parts / sizeof *parts, textures);
}

/* The model's origin and its unit, from the wall's left and right sides. */
static struct card find_wall(const image *picture) {
    int left = (int)picture->width;
    int right = 0;
    for (int x = 0; x < (int)picture->width; x++) {
        if (hue_at(picture, (struct spot){x, (int)picture->height / 2}) == HUE_BLUE) {
            left = x < left ? x : left;
            right = x + 1;
        }
    }
    const double unit = (right - left) / 12.0;
    cr_assert_gt(unit, 30);
    return (struct card){left + 1.5 * unit, picture->height / 2.0 - 1.5 * unit, unit};
}

/* Where a tiled square, centred on (x, 0), has that UV. */
static struct spot tiled_spot(struct card card, double x, double u, double v) {
    return card_spot(card, x + (u - 0.5) * 2 / 3, (0.5 - v) * 2 / 3);
}

/* `holes` has an o for each quarter that is one, from -1 to 2 along u and then along v. */
static void expect_tiles(const image *picture, struct card card, double x, const char *holes[2]) {
    for (int i = 0; i < 6; i++) {
        const double along = -0.75 + 0.5 * i;
        cr_expect_eq(hue_at(picture, tiled_spot(card, x, along, 0.25)),
                     holes[0][i] == 'o' ? HUE_BLUE : HUE_GREEN, "x %g, u %g", x, along);
        cr_expect_eq(hue_at(picture, tiled_spot(card, x, 0.25, along)),
                     holes[1][i] == 'o' ? HUE_BLUE : HUE_GREEN, "x %g, v %g", x, along);
    }
}

/* The picture is checked against the file, and the self-check holds the picks to the picture. */
Test(masks, are_drawn_and_picked_as_the_materials_say) {
    static const struct {
        double x, y;
        enum hue hue;
    } samples[] = {{-0.5, -2.5, HUE_GREEN}, {2.5, -2.5, HUE_BLUE},  {3.5, -2.5, HUE_BLUE},
                   {3.5, -3.5, HUE_GREEN},  {6.5, -2.5, HUE_BLUE},  {6.5, -3.5, HUE_GREEN},
                   {9.75, -3, HUE_BLUE},    {8.06, -3, HUE_BLUE},   {8.19, -3, HUE_GREEN},
                   {1.5, -1.5, HUE_BLUE},   {4.5, -1.5, HUE_GREEN}, {7.5, -1.5, HUE_NONE}};
    save_wall();
    const struct outcome outcome =
        viewer_run(WORDS("model.gltf", FRONT_VIEW, "--screenshot", "a.png", "--self-check"));
    cr_assert_eq(outcome.status, 0, "%s", outcome.output);
    expect_name(outcome.output, "absent.png");
    image picture;
    cr_assert_null(image_read("a.png", &picture));
    const struct card card = find_wall(&picture);
    expect_tiles(&picture, card, 3, (const char *[]){"o-o-o-", "o-o-o-"});
    expect_tiles(&picture, card, 6, (const char *[]){"ooo---", "-oo--o"});
    expect_tiles(&picture, card, 9, (const char *[]){"-oo--o", "ooo---"});
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        cr_expect_eq(hue_at(&picture, card_spot(card, samples[i].x, samples[i].y)), samples[i].hue,
                     "at %g, %g", samples[i].x, samples[i].y);
    }
    image_free(&picture);
}

/* The cage has no cap. The core in it has, since its mask has no holes. */
Test(masks, leave_the_caps_of_solids_alone) {
    static const struct part cubes[] = {
        {"cage", AT(0, 0), MASK TEXTURE(1, 1), .is_cube = true},
        {"core", "\"scale\":[0.4,0.4,0.4]", MASK TEXTURE(0, 1), .is_cube = true}};
    save_textures();
    save_gltf(cubes, 2, textures);
    image picture = viewer_screenshot("a.png", WORDS("model.gltf", "--size", "200x200", "--orbit",
                                                     "10,80", "--no-hud", "--keys", "c",
                                                     "--self-check", "--screenshot", "a.png"));
    cr_expect_eq(hue_at(&picture, (struct spot){112, 112}), HUE_RED);
    cr_expect_eq(hue_at(&picture, (struct spot){100, 140}), HUE_GREEN);
    image_free(&picture);
}

static const char *marquee(struct card card, double x, double y) {
    drag(1, card_spot(card, x - 0.15, y + 0.15), card_spot(card, x + 0.15, y - 0.15));
    return viewer_expect("selected ");
}

Test(masks, let_the_mouse_through_their_holes) {
    skip_under_wine();
    save_wall();
    viewer_start(WORDS("model.gltf", FRONT_VIEW));
    wait_for_hue((struct spot){240, 150}, HUE_GREEN);
    image picture = window_picture();
    const struct card card = find_wall(&picture);
    image_free(&picture);
    const struct spot hole = card_spot(card, 2.45, -2.45);
    const struct spot solid = card_spot(card, 2.5, -3.6);
    move_to(solid);
    expect_name(viewer_expect("hover \""), "faded");
    move_to(hole);
    expect_name(viewer_expect("hover \""), "wall");

    cr_expect_str_eq(marquee(card, 2.45, -2.45), "2", "touching goes by the triangles");
    xdotool("key Escape m m");
    viewer_expect("selected 0");
    cr_expect_str_eq(marquee(card, 2.45, -2.45), "1", "only the wall is visible in the hole");
    xdotool("key Escape");
    viewer_expect("selected 0");
    cr_expect_str_eq(marquee(card, 2.5, -3), "2", "both are at its edge");

    xdotool("key Escape");
    expect_name(click(solid), "faded");
    xdotool("key n");
    viewer_expect("hidden 0 locked 1");
    cr_expect_str_eq(click(solid), "nothing");
    expect_name(click(hole), "wall");

    xdotool("key shift+n d"); /* a corner is snapped to only where it is solid */
    move_to(card_spot(card, 8.05, -0.95));
    xdotool("click --delay 0 1");
    move_to(card_spot(card, 9.95, 0.95));
    xdotool("click --delay 0 1");
    const char *line = viewer_expect("measured ");
    expect_name(line, "from vertex to ");
    cr_expect_null(strstr(line, "to vertex"), "%s", line);
    viewer_quit();
}
