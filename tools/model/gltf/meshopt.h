/* EXT_meshopt_compression and KHR_meshopt_compression, through meshoptimizer. */
#ifndef FASTPICK_TOOLS_MODEL_GLTF_MESHOPT_H
#define FASTPICK_TOOLS_MODEL_GLTF_MESHOPT_H

#include "model/gltf/document.h"

bool meshopt_is_available(void);

/* `compression` is the extension of a buffer view. The result is zeroed on failure. */
byte_span meshopt_decode(gltf_document *document, const json_value *compression, byte_span encoded);

#endif
