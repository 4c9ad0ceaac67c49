#include "options.h"

#include "failure.h"

#include "support/arguments.h"
#include "support/image.h"
#include "support/parse.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum flag {
    FLAG_OBJECTS,
    FLAG_SIZE,
    FLAG_UP,
    FLAG_ORBIT,
    FLAG_ORTHO,
    FLAG_REVERSED_Z,
    FLAG_CLICK,
    FLAG_KEYS,
    FLAG_SCALE,
    FLAG_FONT,
    FLAG_NO_HUD,
    FLAG_LOG,
    FLAG_SCREENSHOT,
    FLAG_SELF_CHECK,
    FLAG_PICK_OFFSET,
    FLAG_HELP,
    FLAG_VERSION
};

static const flag_spec flags[] = {
    [FLAG_OBJECTS] = {"--objects", .value = "N", .help = "objects in the built-in scene (36)",
                      .wanted = "a whole number from 1 to 1000000"},
    [FLAG_SIZE] = {"--size", .value = "WxH", .help = "of the window or the picture (1280x720)",
                   .wanted = SIZE_WANTED},
    [FLAG_UP] = {"--up", .value = "AXIS",
                 .help = "which way is up: y, z for most CAD files, or X,Y,Z (y)",
                 .wanted = DIRECTION_WANTED},
    [FLAG_ORBIT] = {"--orbit", .value = "YAW,PITCH",
                    .help = "degrees around and above the scene (30,28)", .wanted = ORBIT_WANTED},
    [FLAG_ORTHO] = {"--ortho", .help = "start without perspective"},
    [FLAG_REVERSED_Z] = {"--reversed-z", .help = "start with a depth of 1 at the near plane"},
    [FLAG_CLICK] = {"--click", .value = "X,Y", .help = "start with a click on that pixel",
                    .wanted = PIXEL_WANTED},
    [FLAG_KEYS] = {"--keys", .value = "LETTERS",
                   .help = "then press these keys; a capital is with Shift",
                   .wanted = "letters from a to z, small or capital"},
    [FLAG_SCALE] = {"--scale", .value = "PERCENT",
                    .help = "the size of text, lines and the gizmo (the display's)",
                    .wanted = "a whole number from 50 to 400"},
    [FLAG_FONT] = {"--font", .value = "FILE", .help = "a TrueType font for the HUD",
                   .wanted = "the name of a font file"},
    [FLAG_NO_HUD] = {"--no-hud", .help = "start with the HUD hidden"},
    [FLAG_LOG] = {"--log", .help = "print each frame, hover, click, selection and drag"},
    [FLAG_SCREENSHOT] = {"--screenshot", .value = "FILE.png", .help = "write one frame, and exit",
                         .wanted = "the name of a .png file"},
    [FLAG_SELF_CHECK] = {"--self-check",
                         .help =
                             "compare the GPU's object IDs with a pick of every pixel, and exit"},
    [FLAG_PICK_OFFSET] = {"--pick-offset", .value = "PIXELS",
                          .help = "aim the self-check's picks to the right, to see it fail",
                          .wanted = "a whole number from -1000 to 1000"},
    [FLAG_HELP] = {"--help", "-h", .help = "print this"},
    [FLAG_VERSION] = {"--version", .help = "print the version"},
};

static void print_help(void) {
    puts("Usage: fastpick-viewer [MODEL] [OPTIONS]\n\n"
         "Shows a model, or a built-in scene, and what fastpick finds under the cursor.\n"
         "The window lists its keys.\n");
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        flag_print(&flags[i]);
    }
}

struct reading {
    struct options set;
    bool given[COUNT_OF(flags)];
};

static bool parse_up(const char *text, vec3s *up) {
    const bool good = parse_direction(text, up->raw);
    *up = vec3_normalize(*up);
    return good;
}

static bool take_flag(size_t which, const char *value, void *context) {
    struct reading *reading = context;
    struct options *set = &reading->set;
    reading->given[which] = true;
    switch (which) {
    case FLAG_OBJECTS:
        return parse_whole(value, 1, 1000000, &set->objects);
    case FLAG_SIZE:
        return parse_size(value, &set->size[0], &set->size[1]);
    case FLAG_UP:
        return parse_up(value, &set->up);
    case FLAG_ORBIT:
        return parse_orbit(value, &set->yaw, &set->pitch);
    case FLAG_CLICK:
        return parse_pixel(value, &set->click[0], &set->click[1]);
    case FLAG_KEYS:
        set->keys = value;
        return value[strspn(value, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")] == '\0';
    case FLAG_SCALE:
        return parse_whole(value, 50, 400, &set->scale);
    case FLAG_PICK_OFFSET:
        return parse_whole(value, -1000, 1000, &set->pick_offset);
    case FLAG_FONT:
        set->font_path = value;
        return true;
    case FLAG_SCREENSHOT:
        set->screenshot_path = value;
        return true;
    default:
        return true;
    }
}

static bool take_word(const char *word, void *context) {
    struct reading *reading = context;
    if (reading->set.model_path != NULL) {
        return warn("it shows one model at a time, so not also %s", word);
    }
    reading->set.model_path = word;
    return true;
}

static bool check_whole(const struct options *set) {
    if (set->model_path != NULL && set->objects > 0) {
        return warn("--objects is for the built-in scene, not for %s", set->model_path);
    }
    if (set->pick_offset != 0 && !set->self_check) {
        return warn("--pick-offset needs --self-check");
    }
    const char *path = set->screenshot_path;
    const char *problem = path != NULL ? image_check_output(path, set->model_path) : NULL;
    return problem == NULL || warn("cannot write \"%s\": %s", path, problem);
}

struct options options_parse(int count, char **arguments) {
    static const grammar rules = {"fastpick-viewer", flags,     COUNT_OF(flags),
                                  take_flag,         take_word, warn};
    struct reading reading = {
        .set = {.size = {1280, 720}, .up = {{0, 1, 0}}, .yaw = 30, .pitch = 28}};
    if (!arguments_parse(&rules, count, arguments, &reading)) {
        exit(EXIT_USAGE);
    }
    if (reading.given[FLAG_HELP]) {
        print_help();
        exit(EXIT_SUCCESS);
    }
    if (reading.given[FLAG_VERSION]) {
        printf("fastpick-viewer %s\n", fpk_version());
        exit(EXIT_SUCCESS);
    }
    struct options set = reading.set;
    set.clicks = reading.given[FLAG_CLICK];
    set.orthographic = reading.given[FLAG_ORTHO];
    set.reversed_z = reading.given[FLAG_REVERSED_Z];
    set.no_hud = reading.given[FLAG_NO_HUD];
    set.self_check = reading.given[FLAG_SELF_CHECK];
    set.log = reading.given[FLAG_LOG];
    if (!check_whole(&set)) {
        exit(EXIT_USAGE);
    }
    return set;
}
