#ifndef FASTPICK_CLI_VALUES_H
#define FASTPICK_CLI_VALUES_H

#include "options.h"

/* Stores the value of a flag that takes one. False if it is malformed or out of range. */
bool parse_value(flag which, const char *text, options *parsed);

#endif
