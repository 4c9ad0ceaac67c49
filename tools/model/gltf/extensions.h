#ifndef FASTPICK_TOOLS_MODEL_GLTF_EXTENSIONS_H
#define FASTPICK_TOOLS_MODEL_GLTF_EXTENSIONS_H

#include "model/gltf/document.h"

/* Fails, by its name, on a required extension that is not read and that may change geometry. */
bool gltf_check_extensions(gltf_document *document);

#endif
