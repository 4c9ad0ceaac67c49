/* The check that stb_truetype leaves to its caller: it is never told the size of the file. */
#ifndef FASTPICK_VIEWER_FONT_FILE_H
#define FASTPICK_VIEWER_FONT_FILE_H

#include "support/file.h"

#include <stb_truetype.h>

/* Opens the file's first font, if all its tables lie within the file. Returns NULL, or why not. */
const char *font_file_open(const file_contents *file, stbtt_fontinfo *info);

#endif
