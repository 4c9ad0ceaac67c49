#ifndef FASTPICK_TOOLS_MODEL_IMPORT_H
#define FASTPICK_TOOLS_MODEL_IMPORT_H

#include "model/model.h"

#include <assimp/scene.h>

/* Assimp's scene, in which every index is in range and every mesh has faces of one size, or none.
 * Give it to aiReleaseImport. NULL on failure. */
const struct aiScene *import_scene(const char *path, model_content content, model_error *error);

#endif
