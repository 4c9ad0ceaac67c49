#ifndef FASTPICK_TOOLS_MODEL_GLTF_URI_H
#define FASTPICK_TOOLS_MODEL_GLTF_URI_H

#include "support/file.h"

/* Whether the URI holds its data itself. */
bool uri_is_data(const char *uri);

/* Reads a data URI, or a file near the model. Returns NULL, or a few words on why not. */
const char *uri_read(const char *model_path, const char *uri, file_contents *contents);

#endif
