#ifndef FASTPICK_TOOLS_MODEL_GLTF_SCENE_H
#define FASTPICK_TOOLS_MODEL_GLTF_SCENE_H

#include "model/gltf/document.h"

/* Adds an instance for each primitive that the default scene shows: in node order, then in the
 * order of a node's EXT_mesh_gpu_instancing, then in the order of its mesh. */
void gltf_add_scene(gltf_document *document);

#endif
