#ifndef FASTPICK_TOOLS_MODEL_GLTF_BUFFER_VIEW_H
#define FASTPICK_TOOLS_MODEL_GLTF_BUFFER_VIEW_H

#include "model/gltf/document.h"

/* The bytes of the view that `owner` must name as its "bufferView". Its buffer is read, and its
 * compression undone, when it is first asked for. */
byte_span gltf_view_bytes(gltf_document *document, const json_value *owner);

#endif
