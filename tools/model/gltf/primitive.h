#ifndef FASTPICK_TOOLS_MODEL_GLTF_PRIMITIVE_H
#define FASTPICK_TOOLS_MODEL_GLTF_PRIMITIVE_H

#include "model/gltf/vertices.h"

#define GLTF_NO_MESH UINT32_MAX

/* Adds a primitive to the model as a mesh, and returns that mesh's number. GLTF_NO_MESH if it fails
 * or has nothing to draw. */
uint32_t gltf_add_primitive(gltf_document *document, const json_value *primitive,
                            const gltf_pose *pose);

#endif
