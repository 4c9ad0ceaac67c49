/* EXT_meshopt_compression and KHR_meshopt_compression, through meshoptimizer. */
#ifndef FASTPICK_TOOLS_MODEL_GLTF_COMPRESSED_VIEW_H
#define FASTPICK_TOOLS_MODEL_GLTF_COMPRESSED_VIEW_H

#include "model/gltf/document.h"

/* `compression` is the extension of a buffer view. The result is zeroed on failure. */
byte_span gltf_decode_view(gltf_document *document, const json_value *compression,
                           byte_span encoded);

#endif
