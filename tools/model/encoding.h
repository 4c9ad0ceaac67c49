#ifndef FASTPICK_TOOLS_MODEL_ENCODING_H
#define FASTPICK_TOOLS_MODEL_ENCODING_H

#include "model/model.h"
#include "support/file.h"

/* Converts text that a byte order mark shows to be UTF-16, and drops the mark of UTF-8. */
bool make_utf8(file_contents *contents, model_error *error);

#endif
