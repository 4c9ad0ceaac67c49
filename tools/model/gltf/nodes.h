/* The tree of a glTF's nodes, and their transforms. */
#ifndef FASTPICK_TOOLS_MODEL_GLTF_NODES_H
#define FASTPICK_TOOLS_MODEL_GLTF_NODES_H

#include "model/gltf/document.h"

/* The rotation is a quaternion, x y z w. */
typedef struct gltf_trs {
    double translation[3], rotation[4], scale[3];
} gltf_trs;

#define GLTF_IDENTITY_TRS ((gltf_trs){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

affine affine_from_trs(const gltf_trs *trs);

/* From 16 numbers, column by column. */
affine affine_from_matrix(const double *matrix);

/* Returns whether to go on to the node's children. */
typedef bool gltf_node_visitor(void *context, const json_value *node, const affine *to_world);

/* Visits a parent before its children, in the file's order. `roots` is a scene's array of node
 * numbers, or NULL for all the nodes that have no parent. */
void gltf_visit_nodes(gltf_document *document, const json_value *roots, gltf_node_visitor *visit,
                      void *context);

#endif
