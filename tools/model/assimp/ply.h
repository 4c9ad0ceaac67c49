#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_PLY_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_PLY_H

#include "model/model.h"
#include "support/file.h"

/* Given a PLY that is cut short, Assimp hangs or makes up the rest, so this fails on one. It also
 * guards binary data that happens to start with a line feed, which Assimp would drop. A text PLY
 * must have no blank lines. */
bool ply_repair(file_contents *contents, model_error *error);

#endif
