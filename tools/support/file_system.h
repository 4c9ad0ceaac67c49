/* What file.c needs of the operating system. On failure, errno says why. */
#ifndef FASTPICK_TOOLS_FILE_SYSTEM_H
#define FASTPICK_TOOLS_FILE_SYSTEM_H

#include "support/file.h"

typedef enum file_kind { FILE_ABSENT, FILE_REGULAR, FILE_FOLDER, FILE_SPECIAL } file_kind;

file_kind file_inspect(const char *path, uint64_t *size);

/* Where the path leads if it names a link, and otherwise a copy. From malloc, or NULL. */
char *file_resolve(const char *path);

/* Moves a file over another, whose permissions it takes. */
bool file_move_over(const char *from, const char *to);

void file_delete(const char *path);

#endif
