#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_REPAIR_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_REPAIR_H

#include "model/model.h"
#include "support/file.h"

/* Rewrites a file as people save it into the form that Assimp reads right: UTF-8 with no byte
 * order mark, and tidy lines. Fails on damage that Assimp would pass over. */
bool repair_file(const char *path, file_contents *contents, model_error *error);

#endif
