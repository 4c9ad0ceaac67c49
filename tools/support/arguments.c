#include "support/arguments.h"

#include <stdio.h>
#include <string.h>

static bool is_named(const char *name, const char *argument, size_t length) {
    return name && strlen(name) == length && strncmp(name, argument, length) == 0;
}

static const flag_spec *find_flag(const grammar *rules, const char *argument, size_t length) {
    for (const flag_spec *spec = rules->flags; spec < rules->flags + rules->flag_count; spec++) {
        if (is_named(spec->name, argument, length) ||
            is_named(spec->short_name, argument, length)) {
            return spec;
        }
    }
    return NULL;
}

/* Takes a flag and its value from the front of a list that ends in NULL. */
static bool take_flag(const grammar *rules, char ***rest, void *parsed) {
    const char *argument = *(*rest)++;
    const size_t length = strcspn(argument, "=");
    const flag_spec *spec = find_flag(rules, argument, length);
    if (!spec) {
        return rules->complain("there is no flag %s (see %s --help)", argument, rules->program);
    }
    const size_t which = (size_t)(spec - rules->flags);
    const char *value = argument[length] ? argument + length + 1 : NULL;
    if (!spec->value) {
        return value ? rules->complain("%s takes no value", spec->name)
                     : rules->take_flag(which, NULL, parsed);
    }
    if (!value && !**rest) {
        return rules->complain("%s needs %s", spec->name, spec->wanted);
    }
    value = value ? value : *(*rest)++;
    return rules->take_flag(which, value, parsed) ||
           rules->complain("%s needs %s, not \"%s\"", spec->name, spec->wanted, value);
}

bool arguments_parse(const grammar *rules, int count, char **arguments, void *parsed) {
    bool flags_ended = false;
    bool good = true;
    for (char **rest = arguments + (count > 0); good && *rest;) {
        if (flags_ended || **rest != '-') {
            good = rules->take_word(*rest++, parsed);
        } else if (strcmp(*rest, "--") == 0) {
            flags_ended = true;
            rest++;
        } else {
            good = take_flag(rules, &rest, parsed);
        }
    }
    return good;
}

void flag_print(const flag_spec *spec) {
    char usage[40];
    snprintf(usage, sizeof usage, "%s%s%s %s", spec->short_name ? spec->short_name : "",
             spec->short_name ? ", " : "", spec->name, spec->value ? spec->value : "");
    printf("  %-23s %s\n", usage, spec->help);
}
