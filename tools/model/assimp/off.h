/* Checks of an OFF file's counts and indices, which Assimp trusts. */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_OFF_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_OFF_H

#include <stdbool.h>
#include <stdint.h>

typedef struct off_header {
    uint64_t vertex_count, face_count; /* 0 if the header is malformed */
    const char *vertices;              /* the text after the header */
} off_header;

off_header off_read_header(const char *text);

/* Assimp replaces an index that is out of range with the last vertex's, so its scene looks valid.
 */
bool off_indices_in_range(const off_header *header);

#endif
