#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_FOREIGN_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_FOREIGN_H

#include "model/model.h"

/* For a file that could not be read. If its first bytes show that it is in a format that Assimp
 * lacks, or is no model at all, this says so in place of what `error` says. */
void explain_foreign_file(const char *path, model_error *error);

#endif
