/* On some files, most of them damaged, Assimp crashes, never returns, or takes all the memory there
 * is. */
#ifndef FASTPICK_TOOLS_MODEL_GUARD_H
#define FASTPICK_TOOLS_MODEL_GUARD_H

#include "model/model.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A zeroed limit is the default. */
typedef struct model_guard {
    const char *program; /* starts the last line */
    double seconds;      /* default: 60, and 2 more for each MiB of the file */
    double mebibytes;    /* of the whole process; default: three quarters of the machine's */
    bool names_flags;    /* the program has --load-timeout and --load-memory to point to */
} model_guard;

/* model_load, with Assimp's own printing muted and a spinner on a terminal. If Assimp crashes or
 * passes a limit, this writes one line to standard error and ends the process with status 1. */
bool model_load_guarded(const char *path, model_content content, const model_guard *guard,
                        model *loaded, model_error *error);

#ifdef __cplusplus
}
#endif
#endif
