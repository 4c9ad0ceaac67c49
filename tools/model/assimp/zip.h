/* Zip archives in memory, through minizip. */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_ZIP_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_ZIP_H

#include "model/assimp/buffer.h"

typedef struct zip_entry {
    const char *name;
    const void *bytes;
    size_t size;
} zip_entry;

/* Unpacks the entry of that name, in either case, in place of `unpacked`. */
bool zip_read(const file_contents *archive, const char *name, file_contents *unpacked,
              model_error *error);

/* Writes an archive, with no compression, in place of `archive`. */
bool zip_write(const zip_entry *entries, size_t count, file_contents *archive, model_error *error);

#endif
