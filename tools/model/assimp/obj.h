#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_OBJ_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_OBJ_H

#include "model/model.h"
#include "support/file.h"

/* Assimp skips, without a word, a vertex that is not spelled as it expects, and every face after
 * that is wrong. This respells those that are valid, and fails on the rest. The lines of
 * `contents` end in LF, and have no tab and no space at either end. */
bool obj_repair(file_contents *contents, model_error *error);

#endif
