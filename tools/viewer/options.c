#include "options.h"

#include "failure.h"

#include "support/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

struct flag {
    const char *name;
    const char *value; /* its form, or "" for a switch */
    const char *help;
    bool *on;
    const char **text;
    int32_t *numbers;
    char separator; /* between two numbers */
    int32_t least, most;
};

static void print_help(const struct flag *flags, size_t count) {
    puts("Usage: fastpick-viewer [MODEL] [OPTIONS]\n\n"
         "Shows a model, or a built-in scene, and what fastpick finds under the cursor.\n"
         "The window lists its keys.\n");
    for (size_t i = 0; i < count; i++) {
        printf("  %s %-*s %s\n", flags[i].name, 21 - (int)strlen(flags[i].name), flags[i].value,
               flags[i].help);
    }
}

/* Returns what follows the number, or NULL. */
static const char *parse_number(const struct flag *flag, const char *text, int32_t *number) {
    char *end = NULL;
    const long long value = strtoll(text, &end, 10);
    if (end == text || value < flag->least || value > flag->most) {
        return NULL;
    }
    *number = (int32_t)value;
    return end;
}

static void set_numbers(const struct flag *flag, const char *text) {
    const char *rest = parse_number(flag, text, &flag->numbers[0]);
    if (rest != NULL && flag->separator != '\0') {
        rest = *rest == flag->separator ? parse_number(flag, rest + 1, &flag->numbers[1]) : NULL;
    }
    if (rest == NULL || *rest != '\0') {
        warn("%s takes %s, in whole numbers from %d to %d, not '%s'", flag->name, flag->value,
             (int)flag->least, (int)flag->most, text);
        exit(EXIT_USAGE);
    }
}

static _Noreturn void refuse(const char *problem, const char *argument) {
    warn("%s %s (see --help)", problem, argument);
    exit(EXIT_USAGE);
}

/* Takes "--flag", "--flag value" or "--flag=value". Returns whether it used `next`. */
static bool set_flag(const struct flag *flags, size_t count, const char *argument,
                     const char *next) {
    const size_t length = strcspn(argument, "=");
    const struct flag *flag = flags;
    while (strlen(flag->name) != length || strncmp(flag->name, argument, length) != 0) {
        if (++flag == flags + count) {
            refuse("unknown option", argument);
        }
    }
    const bool joined = argument[length] == '=';
    const char *value = joined ? argument + length + 1 : next;
    if (flag->on != NULL) {
        if (joined) {
            refuse("no value goes with", flag->name);
        }
        *flag->on = true;
        return false;
    }
    if (value == NULL) {
        refuse("a value must follow", flag->name);
    }
    if (flag->text != NULL) {
        *flag->text = value;
    } else {
        set_numbers(flag, value);
    }
    return !joined;
}

static void parse_all(const struct flag *flags, size_t flag_count, int count, char **arguments,
                      const char **model_path) {
    bool flags_ended = false;
    for (int i = 1; i < count; i++) {
        const char *argument = strcmp(arguments[i], "-h") == 0 ? "--help" : arguments[i];
        if (flags_ended || argument[0] != '-') {
            if (*model_path != NULL) {
                refuse("it shows one model at a time, so not also", argument);
            }
            *model_path = arguments[i];
        } else if (strcmp(argument, "--") == 0) {
            flags_ended = true;
        } else if (set_flag(flags, flag_count, argument, i + 1 < count ? arguments[i + 1] : NULL)) {
            i++;
        }
    }
}

struct options options_parse(int count, char **arguments) {
    struct options set = {.size = {1280, 720}, .angles = {30, 28}, .click = {-1, -1}};
    bool help = false;
    bool version = false;
    const struct flag flags[] = {
        {"--objects", "N", "objects in the built-in scene (36)", .numbers = &set.objects,
         .least = 1, .most = 1000000},
        {"--size", "WxH", "of the window or the picture (1280x720)", .numbers = set.size, 'x', 1,
         IMAGE_MAX_SIDE},
        {"--orbit", "YAW,PITCH", "where to look from, in degrees (30,28)", .numbers = set.angles,
         ',', -360, 360},
        {"--ortho", "", "start without perspective", .on = &set.orthographic},
        {"--reversed-z", "", "start with a depth of 1 at the near plane", .on = &set.reversed_z},
        {"--click", "X,Y", "start with a click on that pixel", .numbers = set.click, ',', 0,
         IMAGE_MAX_SIDE - 1},
        {"--scale", "PERCENT", "the size of text, lines and the gizmo (the display's)",
         .numbers = &set.scale, .least = 50, .most = 400},
        {"--font", "FILE", "a TrueType font for the HUD", .text = &set.font_path},
        {"--no-hud", "", "start with the HUD hidden", .on = &set.no_hud},
        {"--log", "", "print each frame, hover, click, selection and drag", .on = &set.log},
        {"--screenshot", "FILE", "write one frame as a PNG, and exit",
         .text = &set.screenshot_path},
        {"--self-check", "", "compare the GPU's object IDs with a pick of every pixel, and exit",
         .on = &set.self_check},
        {"--pick-offset", "PIXELS", "aim the self-check's picks to the right, to see it fail",
         .numbers = &set.pick_offset, .least = -1000, .most = 1000},
        {"--help", "", "print this", .on = &help},
        {"--version", "", "print the version", .on = &version},
    };
    parse_all(flags, COUNT_OF(flags), count, arguments, &set.model_path);
    if (help) {
        print_help(flags, COUNT_OF(flags));
        exit(EXIT_SUCCESS);
    }
    if (version) {
        printf("fastpick-viewer %s\n", fpk_version());
        exit(EXIT_SUCCESS);
    }
    if (set.model_path != NULL && set.objects > 0) {
        refuse("--objects is for the built-in scene, not for", set.model_path);
    }
    if (set.pick_offset != 0 && !set.self_check) {
        refuse("--pick-offset needs", "--self-check");
    }
    const char *problem = set.screenshot_path != NULL
                              ? image_check_output(set.screenshot_path, set.model_path)
                              : NULL;
    if (problem != NULL) {
        warn("cannot write \"%s\": %s", set.screenshot_path, problem);
        exit(EXIT_USAGE);
    }
    return set;
}
