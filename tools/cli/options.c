#include "options.h"

#include "flags.h"
#include "support/image.h"
#include "terminal.h"
#include "values.h"

#include <inttypes.h>
#include <string.h>

static const options defaults = {
    .width = 640, .height = 480, .up = {{0, 1, 0}}, .yaw = 30, .pitch = 20, .fov = 40, .zoom = 1};

static bool take_flag(size_t which, const char *value, void *context) {
    options *parsed = context;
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
    return complain("\"%s\" is not a command: use pick, render or info", word);
}

static bool contradicts(flag first, flag second) {
    if (first == FLAG_RAY) {
        return second == FLAG_PIXEL ||
               (flag_specs[second].group == GROUP_VIEW && second != FLAG_CULL_BACK_FACES);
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

static bool check_whole(const options *parsed) {
    if (parsed->command == COMMAND_NONE) {
        return complain("name a command: pick, render or info (see fastpick --help)");
    }
    if (!parsed->model_path) {
        return complain("%s needs a model file", command_names[parsed->command]);
    }
    if (!check_flags(parsed)) {
        return false;
    }
    if (parsed->command == COMMAND_RENDER && !parsed->output_path) {
        return complain("render needs a picture to write: add -o FILE.png");
    }
    const char *problem =
        parsed->output_path ? image_check_output(parsed->output_path, parsed->model_path) : NULL;
    if (problem) {
        return complain("cannot write \"%s\": %s", parsed->output_path, problem);
    }
    if (parsed->pixel_x >= parsed->width || parsed->pixel_y >= parsed->height) {
        return complain("pixel %" PRIu32 ",%" PRIu32 " is outside --size %" PRIu32 "x%" PRIu32,
                        parsed->pixel_x, parsed->pixel_y, parsed->width, parsed->height);
    }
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
