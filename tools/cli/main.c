#include "commands.h"
#include "flags.h"
#include "support/console.h"
#include "support/file.h"
#include "table.h"
#include "terminal.h"

#include <signal.h>
#include <stdlib.h>

static bool run_command(const options *chosen) {
    static bool (*const commands[])(const options *,
                                    const world *) = {[COMMAND_PICK] = run_pick,
                                                      [COMMAND_CLOSEST] = run_closest,
                                                      [COMMAND_RENDER] = run_render,
                                                      [COMMAND_SECTION] = run_section,
                                                      [COMMAND_INFO] = run_info};
    const char *problem = chosen->output_path ? file_check_replaceable(chosen->output_path) : NULL;
    if (problem) { /* now, not after all the work */
        return complain("cannot write %s: %s", chosen->output_path, problem);
    }
    row_reader *rows = NULL;
    if (chosen->rows_path) {
        rows = rows_open(chosen->rows_path, chosen->given[FLAG_RAYS] ? RAY_WIDTH : POINT_WIDTH);
        if (!rows) {
            return false;
        }
    }
    world opened;
    const bool done =
        world_open(chosen, &opened) &&
        (rows ? table_of_file(chosen, &opened, rows) : commands[chosen->command](chosen, &opened));
    world_close(&opened);
    rows_close(rows);
    return done;
}

int main(int count, char **arguments) {
#ifdef SIGXFSZ
    signal(SIGXFSZ, SIG_IGN); /* so that a write past the limit fails, and is cleaned up */
#endif
    console_use_utf8();
    arguments = utf8_arguments(&count, arguments);
    options chosen;
    if (!options_parse(count, arguments, &chosen)) {
        return EXIT_USAGE;
    }
    if (chosen.given[FLAG_HELP]) {
        print_help(chosen.command);
    } else if (chosen.given[FLAG_VERSION]) {
        printf("fastpick %s\n", fpk_version());
    } else if (!run_command(&chosen)) {
        return EXIT_FAILURE;
    }
    return flush_result() ? EXIT_SUCCESS : EXIT_FAILURE;
}
