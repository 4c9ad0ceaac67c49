/* What a primitive's material says of its base colour, its holes and its sides. */
#ifndef FASTPICK_TOOLS_MODEL_GLTF_MATERIAL_H
#define FASTPICK_TOOLS_MODEL_GLTF_MATERIAL_H

#include "model/gltf/document.h"

/* How the base colour's texture is laid on. */
typedef struct gltf_uv_mapping {
    size_t set;       /* the n of TEXCOORD_n */
    affine transform; /* KHR_texture_transform, which also undoes the quantization of UVs */
} gltf_uv_mapping;

gltf_uv_mapping gltf_uv_mapping_of(gltf_document *document, const json_value *primitive);

/* Adds its texture to the model if that is new, unless the primitive has no UVs. */
model_material gltf_material_read(gltf_document *document, const json_value *primitive,
                                  bool has_uvs);

#endif
