/* The commands and flags there are: the one table behind the parser and the help. */
#ifndef FASTPICK_CLI_FLAGS_H
#define FASTPICK_CLI_FLAGS_H

#include "options.h"

typedef enum flag_group { GROUP_PICK, GROUP_RENDER, GROUP_VIEW, GROUP_ALL } flag_group;

typedef struct flag_spec {
    const char *name;
    const char *short_name; /* or NULL */
    const char *value;      /* its shape, or NULL if it takes none */
    flag_group group;
    const char *help;
    const char *wanted; /* what a good value is, for the message about a bad one */
} flag_spec;

extern const flag_spec flag_specs[FLAG_COUNT];
extern const char *const command_names[COMMAND_INFO + 1];
extern const char *const mode_names[MODE_COST + 1];

bool flag_applies(flag which, command chosen);

/* With COMMAND_NONE, the help of them all. */
void print_help(command chosen);

#endif
