#include "options.h"

#include "flags.h"
#include "support/file.h"
#include "support/image.h"
#include "terminal.h"
#include "values.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const options defaults = {.width = 640,
                                 .height = 480,
                                 .up = {{0, 1, 0}},
                                 .yaw = 30,
                                 .pitch = 20,
                                 .fov = 40,
                                 .zoom = 1,
                                 .max_distance = INFINITY};

static bool take_flag(size_t which, const char *value, void *context) {
    options *parsed = context;
    parsed->repeated[which] = parsed->given[which];
    parsed->given[which] = true;
    return !value || parse_value((flag)which, value, parsed);
}

static bool take_word(const char *word, void *context) {
    options *parsed = context;
    if (parsed->model_path) {
        return complain("\"%s\" is one argument too many; quote a path or a list that has spaces",
                        word);
    }
    if (parsed->command != COMMAND_NONE) {
        parsed->model_path = word;
        return true;
    }
    for (command each = COMMAND_PICK; each <= COMMAND_INFO; each++) {
        if (strcmp(word, command_names[each]) == 0) {
            parsed->command = each;
            return true;
        }
    }
    if (strcmp(word, "help") == 0) {
        parsed->given[FLAG_HELP] = true;
        return true;
    }
    return complain("\"%s\" is not a command: use " COMMAND_LIST, word);
}

static bool contradicts(flag first, flag second) {
    if (first == FLAG_RAY || first == FLAG_RAYS) {
        return second == FLAG_PIXEL || second == FLAG_UP ||
               flag_specs[second].group == GROUP_CAMERA ||
               (first == FLAG_RAY && second == FLAG_RAYS);
    }
    if (first == FLAG_POINT) {
        return second == FLAG_POINTS;
    }
    return first == FLAG_EYE && (second == FLAG_ORBIT || second == FLAG_ZOOM);
}

static bool check_flags(const options *parsed) {
    for (flag first = 0; first < FLAG_COUNT; first++) {
        const char *name = flag_specs[first].name;
        if (parsed->given[first] && !flag_applies(first, parsed->command)) {
            return complain("%s does not take %s", command_names[parsed->command], name);
        }
        for (flag second = 0; parsed->given[first] && second < FLAG_COUNT; second++) {
            if (parsed->given[second] && contradicts(first, second)) {
                return complain("%s and %s do not go together", name, flag_specs[second].name);
            }
        }
    }
    return true;
}

static bool check_needs(const options *parsed) {
    const bool *given = parsed->given;
    if (parsed->command == COMMAND_RENDER && !parsed->output_path) {
        return complain("render needs a picture to write: add -o FILE.png");
    }
    if (parsed->command == COMMAND_SECTION && !parsed->output_path) {
        return complain("section needs a drawing to write: add -o FILE.svg");
    }
    if (parsed->command == COMMAND_SECTION && given[FLAG_CLIP] && !given[FLAG_PLANE]) {
        return complain("--clip only crops a section: add --plane to say where to cut");
    }
    if (parsed->command == COMMAND_CLOSEST && !given[FLAG_POINT] && !given[FLAG_POINTS]) {
        return complain("closest needs --point X,Y,Z or --points FILE");
    }
    return parsed->clip_plane_count <= FPK_MAX_CLIP_PLANES ||
           complain("--clip is given more than the limit of %u times", FPK_MAX_CLIP_PLANES);
}

static const char *check_drawing_output(const char *path, const char *model_path) {
    if (file_is_same(path, model_path)) {
        return "the drawing would overwrite the model";
    }
    return file_has_extension(path, ".svg") || file_is_stream(path)
               ? NULL
               : "a drawing's name must end in .svg";
}

static bool check_output(const options *parsed) {
    const char *path = parsed->output_path;
    if (!path) {
        return true;
    }
    const char *problem = parsed->command == COMMAND_SECTION
                              ? check_drawing_output(path, parsed->model_path)
                              : image_check_output(path, parsed->model_path);
    return !problem || complain("cannot write \"%s\": %s", path, problem);
}

static void warn_of_repeats(const options *parsed) {
    static const char *const advice[FLAG_COUNT] = {[FLAG_PIXEL] = "for many picks use --rays FILE",
                                                   [FLAG_RAY] = "for many use --rays FILE",
                                                   [FLAG_RAYS] = "join the files into one",
                                                   [FLAG_POINT] = "for many use --points FILE",
                                                   [FLAG_POINTS] = "join the files into one",
                                                   [FLAG_PLANE] = "a drawing has one plane"};
    for (flag each = 0; each < FLAG_COUNT; each++) {
        if (parsed->repeated[each] && advice[each]) {
            complain("warning: only the last %s is answered; %s", flag_specs[each].name,
                     advice[each]);
        }
    }
}

static bool check_whole(const options *parsed) {
    if (parsed->command == COMMAND_NONE) {
        return complain("name a command: " COMMAND_LIST " (see fastpick --help)");
    }
    if (!parsed->model_path) {
        return complain("%s needs a model file", command_names[parsed->command]);
    }
    if (!check_flags(parsed) || !check_needs(parsed) || !check_output(parsed)) {
        return false;
    }
    if (parsed->pixel_x >= parsed->width || parsed->pixel_y >= parsed->height) {
        return complain("pixel %" PRIu32 ",%" PRIu32 " is outside --size %" PRIu32 "x%" PRIu32,
                        parsed->pixel_x, parsed->pixel_y, parsed->width, parsed->height);
    }
    warn_of_repeats(parsed);
    return true;
}

bool options_parse(int count, char **arguments, options *parsed) {
    static const grammar rules = {"fastpick", flag_specs, FLAG_COUNT,
                                  take_flag,  take_word,  complain};
    *parsed = defaults;
    if (!arguments_parse(&rules, count, arguments, parsed)) {
        return false;
    }
    if (!parsed->given[FLAG_PIXEL]) {
        parsed->pixel_x = parsed->width / 2;
        parsed->pixel_y = parsed->height / 2;
    }
    return parsed->given[FLAG_HELP] || parsed->given[FLAG_VERSION] || check_whole(parsed);
}
