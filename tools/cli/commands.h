/* Each prints its result, or says why there is none and returns false. */
#ifndef FASTPICK_CLI_COMMANDS_H
#define FASTPICK_CLI_COMMANDS_H

#include "world.h"

bool run_pick(const options *chosen, const world *opened);
bool run_closest(const options *chosen, const world *opened);
bool run_section(const options *chosen, const world *opened);
bool run_render(const options *chosen, const world *opened);
bool run_info(const options *chosen, const world *opened);

#endif
