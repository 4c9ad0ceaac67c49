#ifndef FASTPICK_TOOLS_MODEL_GLTF_JOINTS_H
#define FASTPICK_TOOLS_MODEL_GLTF_JOINTS_H

#include "model/gltf/vertices.h"

/* The joint matrices of the skins, each worked out when it is first needed. Starts zeroed. */
typedef struct gltf_skins {
    affine *node_to_world; /* for each node, since a joint may lie outside the scene */
    gltf_pose *poses;      /* for each skin */
} gltf_skins;

/* A pose with no morph weights, and the joints of the node's skin if it has one. */
gltf_pose gltf_skin_pose(gltf_document *document, gltf_skins *skins, const json_value *node);

#endif
