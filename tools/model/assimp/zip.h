/* Zip archives in memory, through minizip. */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_ZIP_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_ZIP_H

#include "model/assimp/replace.h"

#define ZIP_NAME_SIZE 1024

typedef struct zip_entry {
    const char *name;
    const void *bytes;
    size_t size;
} zip_entry;

typedef struct zip_reader zip_reader;

/* `archive` must stay as it is until zip_close. NULL on failure. */
zip_reader *zip_open(const file_contents *archive, model_error *error);
void zip_close(zip_reader *zip);

size_t zip_entry_count(const zip_reader *zip);

/* Gives the number of the entry of that name, in either case. */
bool zip_find(const zip_reader *zip, const char *name, size_t *entry, model_error *error);

/* Unpacks an entry in place of `unpacked`. */
bool zip_read(zip_reader *zip, size_t entry, file_contents *unpacked, model_error *error);

/* Writes an archive, with no compression, in place of `archive`. */
bool zip_write(const zip_entry *entries, size_t count, file_contents *archive, model_error *error);

#endif
