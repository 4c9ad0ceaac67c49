/* Every format but glTF 2, through Assimp. */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_SCENE_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_SCENE_H

#include "model/builder.h"

/* Adds the meshes, textures and instances of the file at builder->path. */
bool assimp_read(model_builder *builder);

#endif
