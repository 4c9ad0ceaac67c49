/* The tree of a glTF's nodes, and their transforms. */
#ifndef FASTPICK_TOOLS_MODEL_GLTF_NODES_H
#define FASTPICK_TOOLS_MODEL_GLTF_NODES_H

#include "model/gltf/document.h"

/* Returns whether to go on to the node's children. */
typedef bool gltf_node_visitor(void *context, const json_value *node, const affine *to_world);

/* Visits a parent before its children, in the file's order. `roots` is a scene's array of node
 * numbers, or NULL for all the nodes that have no parent. */
void gltf_visit_nodes(gltf_document *document, const json_value *roots, gltf_node_visitor *visit,
                      void *context);

#endif
