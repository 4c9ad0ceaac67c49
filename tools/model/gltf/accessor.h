/* glTF's typed arrays: of any component type, interleaved or not, dense or sparse. */
#ifndef FASTPICK_TOOLS_MODEL_GLTF_ACCESSOR_H
#define FASTPICK_TOOLS_MODEL_GLTF_ACCESSOR_H

#include "model/gltf/document.h"

/* The values are OpenGL's. */
typedef enum gltf_component {
    GLTF_INT8 = 5120,
    GLTF_UINT8 = 5121,
    GLTF_INT16 = 5122,
    GLTF_UINT16 = 5123,
    GLTF_INT32 = 5124,
    GLTF_UINT32 = 5125,
    GLTF_FLOAT = 5126
} gltf_component;

/* The value is the number of components in an element. */
typedef enum gltf_shape {
    GLTF_SCALAR = 1,
    GLTF_VEC2 = 2,
    GLTF_VEC3 = 3,
    GLTF_VEC4 = 4,
    GLTF_MAT4 = 16
} gltf_shape;

typedef struct gltf_accessor {
    const uint8_t *bytes; /* NULL if it is absent or could not be read, and then count is 0 */
    size_t count, stride;
    gltf_component component;
    gltf_shape shape;
    bool normalized;
} gltf_accessor;

/* All but the bytes of an item of "accessors", which must have that shape. */
gltf_accessor gltf_accessor_layout(gltf_document *document, const json_value *source,
                                   gltf_shape shape);

/* The accessor that an optional member of `owner` names. */
gltf_accessor gltf_accessor_open(gltf_document *document, const json_value *owner, const char *key,
                                 gltf_shape shape);

/* The stored value that stands for 1: the type's largest if it is normalized, or else 1. */
double gltf_accessor_unit(const gltf_accessor *accessor);

/* Writes the components of an element, which must exist. */
void gltf_accessor_read(const gltf_accessor *accessor, size_t element, double *components);
fpk_vec3d gltf_accessor_vec3(const gltf_accessor *accessor, size_t element);

/* An element of a scalar accessor. One that can be no index gives UINT32_MAX. */
uint32_t gltf_accessor_index(const gltf_accessor *accessor, size_t element);

#endif
