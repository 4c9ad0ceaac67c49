#include "options.h"

#include "flags.h"
#include "support/image.h"
#include "terminal.h"
#include "values.h"

#include <inttypes.h>
#include <string.h>

static const options defaults = {
    .width = 640, .height = 480, .up = {0, 1, 0}, .yaw = 30, .pitch = 20, .fov = 40, .zoom = 1};

static bool is_named(const char *name, const char *argument, size_t length) {
    return name && strlen(name) == length && strncmp(name, argument, length) == 0;
}

/* Takes "--name", "--name=value" or "--name value" from the front of a list that ends in NULL. */
static bool take_flag(char ***rest, options *parsed) {
    const char *argument = *(*rest)++;
    const size_t length = strcspn(argument, "=");
    flag which = 0;
    while (which < FLAG_COUNT && !is_named(flag_specs[which].name, argument, length) &&
           !is_named(flag_specs[which].short_name, argument, length)) {
        which++;
    }
    if (which == FLAG_COUNT) {
        return complain("there is no flag %s (see fastpick --help)", argument);
    }
    const flag_spec *spec = &flag_specs[which];
    const char *value = argument[length] ? argument + length + 1 : NULL;
    parsed->given[which] = true;
    if (!spec->value) {
        return !value || complain("%s takes no value", spec->name);
    }
    if (!value && !**rest) {
        return complain("%s needs %s", spec->name, spec->wanted);
    }
    value = value ? value : *(*rest)++;
    return parse_value(which, value, parsed) ||
           complain("%s needs %s, not \"%s\"", spec->name, spec->wanted, value);
}

static bool take_word(const char *word, options *parsed) {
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
    *parsed = defaults;
    bool flags_ended = false;
    for (char **rest = arguments + (count > 0); *rest;) {
        if (!flags_ended && strcmp(*rest, "--") == 0) {
            flags_ended = true;
            rest++;
        } else if (!flags_ended && **rest == '-' ? !take_flag(&rest, parsed)
                                                 : !take_word(*rest++, parsed)) {
            return false;
        }
    }
    if (!parsed->given[FLAG_PIXEL]) {
        parsed->pixel_x = parsed->width / 2;
        parsed->pixel_y = parsed->height / 2;
    }
    return parsed->given[FLAG_HELP] || parsed->given[FLAG_VERSION] || check_whole(parsed);
}
