/* The commands and flags there are: the one table behind the parser and the help. */
#ifndef FASTPICK_CLI_FLAGS_H
#define FASTPICK_CLI_FLAGS_H

#include "options.h"
#include "support/arguments.h"

typedef enum flag_group {
    GROUP_PICK,
    GROUP_CLOSEST,
    GROUP_RENDER,
    GROUP_SECTION,
    GROUP_INFO,
    GROUP_OUTPUT,
    GROUP_CAMERA,
    GROUP_RAYS,
    GROUP_UP,
    GROUP_CLIP,
    GROUP_ALL
} flag_group;

#define COMMAND_LIST "pick, closest, render, section or info"

extern const flag_spec flag_specs[FLAG_COUNT];
extern const char *const command_names[COMMAND_INFO + 1];
extern const char *const mode_names[MODE_COST + 1];

bool flag_applies(flag which, command chosen);

/* With COMMAND_NONE, the help of them all. */
void print_help(command chosen);

#endif
