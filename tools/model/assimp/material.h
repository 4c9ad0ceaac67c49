#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_MATERIAL_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_MATERIAL_H

#include "model/builder.h"

#include <assimp/scene.h>

/* The UVs by which the mesh's colour texture is laid on, or NULL. */
const struct aiVector3D *material_uvs(const struct aiScene *scene, const struct aiMesh *source);

/* The material of `source`. Its texture is added to the model if it is new. */
bool material_read(model_builder *builder, const struct aiScene *scene, const struct aiMesh *source,
                   model_material *result);

#endif
