/* Checks of what Assimp has read, before any post-processing. */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_VALIDATE_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_VALIDATE_H

#include "model/model.h"
#include "support/file.h"

#include <assimp/scene.h>

/* Fails unless there are meshes and every index is in range, as Assimp's post-processing assumes.
 * Assimp's own validation also refuses point clouds, and flaws in lights or animations. */
bool validate_geometry(const struct aiScene *scene, model_error *error);

/* Warns of an IFC that is cut short, which Assimp reads as far as it goes. */
void validate_ending(const file_contents *file, model_error *warning);

#endif
