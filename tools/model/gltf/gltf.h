/* A reader of glTF 2, as JSON or as GLB. Assimp has one too, but it misreads quantized and sparse
 * accessors, and passes over instancing, morph weights, skins and meshopt compression. */
#ifndef FASTPICK_TOOLS_MODEL_GLTF_GLTF_H
#define FASTPICK_TOOLS_MODEL_GLTF_GLTF_H

#include "model/builder.h"

typedef enum gltf_outcome {
    GLTF_READ,
    GLTF_FAILED,
    GLTF_OTHER_FORMAT /* glTF 1 too; nothing was added */
} gltf_outcome;

/* Adds the meshes, textures and instances of the file at builder->path. */
gltf_outcome gltf_read(model_builder *builder);

#endif
