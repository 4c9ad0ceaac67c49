#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_IMPORT_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_IMPORT_H

#include "model/model.h"

#include <assimp/scene.h>

/* Assimp's scene, with no polygons and every index in range, for aiReleaseImport. NULL on
 * failure. `warning` is set if Assimp left some of the geometry out. */
const struct aiScene *import_scene(const char *path, model_content content, model_error *warning,
                                   model_error *error);

#endif
