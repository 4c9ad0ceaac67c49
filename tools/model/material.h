#ifndef FASTPICK_TOOLS_MODEL_MATERIAL_H
#define FASTPICK_TOOLS_MODEL_MATERIAL_H

#include "model/model.h"

#include <assimp/scene.h>

/* The UVs by which the mesh's colour texture is laid on, or NULL. */
const struct aiVector3D *material_uvs(const struct aiScene *scene, const struct aiMesh *source);

/* Gives `mesh` the colour and the texture of `source`, reading the texture into `owner` if it is
 * new. `owner` has room for one texture a material. False if memory runs out. */
bool material_apply(const char *model_path, const struct aiScene *scene,
                    const struct aiMesh *source, model *owner, model_mesh *mesh);

#endif
