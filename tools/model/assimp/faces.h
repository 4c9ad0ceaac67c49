/* The points, lines and triangles of Assimp's meshes. Assimp cuts some polygons wrongly, and drops
 * triangles of others. Its cut stays wherever it is right, because triangle numbers rest on it. */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_FACES_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_FACES_H

#include "model/model.h"

#include <assimp/scene.h>

/* Each array is for the faces of 1, 2 and 3 corners. */
typedef struct mesh_faces {
    uint32_t *indices[3];
    size_t index_count[3];

    /* Only for a mesh with polygons, which Assimp is about to replace. */
    uint32_t *outlines; /* for each face, the number of its corners and then their indices */
    size_t outline_count;
    bool had_normals;
} mesh_faces;

/* Call this before Assimp's post-processing, with `faces` zeroed. It takes the largest polygons
 * from the mesh, because Assimp needs up to cubic time for them. False if memory runs out. */
bool faces_keep_outlines(struct aiMesh *mesh, mesh_faces *faces);

/* Call this after it. `crossing_count` grows by the polygons that cross themselves. A mesh with no
 * faces is a point cloud. False if memory runs out. */
bool faces_gather(struct aiMesh *mesh, mesh_faces *faces, size_t *crossing_count);

void faces_free(mesh_faces *faces);

#endif
