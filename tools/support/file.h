/* Files with UTF-8 paths on every system. On failure, errno says why. */
#ifndef FASTPICK_TOOLS_FILE_H
#define FASTPICK_TOOLS_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As fopen. */
FILE *file_open(const char *path, const char *mode);

/* Writes a file beside `path` and renames it, so that a failure keeps what was there. */
bool file_replace(const char *path, const void *bytes, size_t size);

/* main's arguments in UTF-8, which on Windows they are not. They last as long as the process. */
char **utf8_arguments(int *count, char **arguments);

#ifdef __cplusplus
}
#endif
#endif
