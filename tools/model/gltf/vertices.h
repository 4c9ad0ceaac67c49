/* The vertices of a primitive, in the pose that the file gives them: with its default morph
 * weights, and skinned by its joints as they stand. Animations are left out. */
#ifndef FASTPICK_TOOLS_MODEL_GLTF_VERTICES_H
#define FASTPICK_TOOLS_MODEL_GLTF_VERTICES_H

#include "model/gltf/accessor.h"

typedef struct gltf_pose {
    const json_value *morph_weights; /* an array, or NULL */
    bool has_skin;
    /* From the mesh to the world. If the joints all agree, as in a bind pose, they are NULL and the
     * vertices stay as they are, to be placed by skin_to_world. Otherwise that is the identity. */
    const affine *joints;
    size_t joint_count;
    affine skin_to_world;
} gltf_pose;

typedef struct gltf_vertices {
    size_t count;
    size_t element_count;     /* of the primitive's positions, and so of all its attributes */
    const uint32_t *elements; /* each vertex's place in the accessors; NULL for all in order */
    fpk_vec3d *positions;
    fpk_vec3 *normals; /* NULL if the file has none, or without MODEL_SURFACES */
    fpk_vec2 *uvs;     /* the same */
    bool is_mirrored;  /* by its skin, so that its triangles must be turned over */
} gltf_vertices;

/* Whether the pose has a skin and the primitive has joints. Its node's transform is then void. */
bool gltf_is_skinned(const json_value *primitive, const gltf_pose *pose);

/* Makes the arrays, given the first three fields. Free them even if it fails. */
bool gltf_vertices_read(gltf_document *document, const json_value *primitive,
                        const gltf_accessor *positions, const gltf_pose *pose,
                        gltf_vertices *vertices);

void gltf_vertices_free(gltf_vertices *vertices);

#endif
