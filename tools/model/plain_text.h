#ifndef FASTPICK_TOOLS_MODEL_PLAIN_TEXT_H
#define FASTPICK_TOOLS_MODEL_PLAIN_TEXT_H

#include "support/file.h"

/* Rewrites a file of a text format as UTF-8 with no byte order mark, and where the format goes by
 * lines, as tidy lines. Leaves any other file alone. Returns NULL, or why it could not. */
const char *make_plain_text(const char *path, file_contents *contents);

#endif
