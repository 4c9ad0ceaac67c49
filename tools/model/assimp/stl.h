/* The two forms of STL, text and binary. */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_STL_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_STL_H

#include "support/file.h"

/* A binary STL may start with "solid" too, so its size decides. */
bool stl_is_text(const file_contents *contents);

/* Whether it is not text, and is too small for the triangle count in its binary header. */
bool stl_is_truncated(const file_contents *contents);

/* Some exporters write all of an STL in capitals. The solids' names keep their case. Every line of
 * `text` must end in LF. */
void stl_lower_keywords(char *text);

#endif
