/* From a reader's arrays to a model's mesh, with equal vertices welded. */
#ifndef FASTPICK_TOOLS_MODEL_MESH_H
#define FASTPICK_TOOLS_MODEL_MESH_H

#include "model/model.h"

/* At least one primitive, and every index in range. */
typedef struct mesh_source {
    fpk_topology topology;
    const fpk_vec3d *positions;
    const fpk_vec3 *normals; /* of any length, or NULL for flat faces */
    const fpk_vec2 *uvs;     /* may be NULL */
    size_t vertex_count;
    const uint32_t *indices;
    size_t index_count;
    bool from_floats; /* the positions were rounded to floats before they reached us */
    model_material material;
} mesh_source;

#define MODEL_PLAIN_MATERIAL ((model_material){.color = {1, 1, 1, 1}, .texture = MODEL_NO_TEXTURE})

/* Fills in `mesh`, with `offset` taken from each position. False if memory runs out. */
bool mesh_weld(const mesh_source *source, fpk_vec3d offset, model_content content,
               model_mesh *mesh);

#endif
