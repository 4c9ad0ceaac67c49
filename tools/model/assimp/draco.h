/* Draco has no C interface, but Assimp decodes it inside a glTF. So one attribute at a time is
 * wrapped in a small glTF that has nothing for Assimp to misread. Each comes with the triangles,
 * so that a version of Assimp that renumbers vertices by them does so alike for all. */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_DRACO_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_DRACO_H

#include "model/model.h"

typedef struct draco_request {
    const uint8_t *bytes;
    size_t size;
    size_t position_id, attribute_id; /* Draco's own numbers; they may be the same */
    size_t component_count;           /* of that attribute, from 2 to 4 */
    size_t vertex_count, index_count;
} draco_request;

/* Both arrays come from malloc. */
typedef struct draco_result {
    float *values;
    uint32_t *indices;
    size_t index_count;
} draco_result;

bool draco_decode(const draco_request *request, draco_result *result, model_error *error);

#endif
