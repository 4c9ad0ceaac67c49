/* The vertices of a primitive, in the pose that the file gives them: with its default morph
 * weights, and skinned by its joints as they stand. Animations are left out. */
#ifndef FASTPICK_TOOLS_MODEL_GLTF_VERTICES_H
#define FASTPICK_TOOLS_MODEL_GLTF_VERTICES_H

#include "model/gltf/accessor.h"

typedef struct gltf_pose {
    const json_value *morph_weights; /* an array, or NULL */
    const affine *joints;            /* from the mesh to the world, or NULL without a skin */
    size_t joint_count;
} gltf_pose;

typedef struct gltf_vertices {
    size_t count;
    size_t element_count; /* of the primitive's positions, which all its attributes must have */
    const uint32_t
        *elements; /* for each vertex its place in the accessors; NULL for all in order */
    fpk_vec3d *positions;
    fpk_vec3 *normals; /* NULL if the file has none, or without MODEL_SURFACES */
    fpk_vec2 *uvs;     /* the same */
    bool is_mirrored;  /* by its skin, so that its triangles must be turned over */
} gltf_vertices;

/* Whether the pose puts the primitive in world space, so that its node's transform is void. */
bool gltf_is_skinned(const json_value *primitive, const gltf_pose *pose);

/* Makes the arrays, given the first three fields. Free them even if it fails. */
bool gltf_vertices_read(gltf_document *document, const json_value *primitive,
                        const gltf_accessor *positions, const gltf_pose *pose,
                        gltf_vertices *vertices);

void gltf_vertices_free(gltf_vertices *vertices);

#endif
