#ifndef FASTPICK_TOOLS_MODEL_GLTF_ATTRIBUTE_H
#define FASTPICK_TOOLS_MODEL_GLTF_ATTRIBUTE_H

#include "model/gltf/accessor.h"

/* An optional attribute of a primitive, such as "NORMAL", whether or not Draco compresses it.
 * Unless `indices` is NULL, it receives the primitive's, since Draco decodes them along with it. */
gltf_accessor gltf_attribute_open(gltf_document *document, const json_value *primitive,
                                  const char *name, gltf_shape shape, gltf_accessor *indices);

#endif
