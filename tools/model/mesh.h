#ifndef FASTPICK_TOOLS_MODEL_MESH_H
#define FASTPICK_TOOLS_MODEL_MESH_H

#include "model/model.h"

#include <assimp/mesh.h>

/* How many primitives of that topology there are. A mesh with no faces is a point cloud. */
size_t mesh_count_primitives(const struct aiMesh *source, fpk_topology topology);

/* Fills in the arrays of `mesh` with the primitives of its topology, of which there are some.
 * `uvs` are the source's, or NULL. False if memory runs out. */
bool mesh_copy_geometry(const struct aiMesh *source, const struct aiVector3D *uvs,
                        model_content content, model_mesh *mesh);

#endif
