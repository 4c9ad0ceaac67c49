#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_REPLACE_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_REPLACE_H

#include "model/model.h"
#include "support/buffer.h"
#include "support/file.h"

/* Puts the bytes in place of `contents`, or frees them and fails if memory ran out. */
bool buffer_replace(byte_buffer *buffer, file_contents *contents, model_error *error);

#endif
