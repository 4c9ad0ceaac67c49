/* Whole files, with UTF-8 paths on every system.
 * A function that returns text returns NULL on success, and otherwise a few words on why not. */
#ifndef FASTPICK_TOOLS_FILE_H
#define FASTPICK_TOOLS_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct file_contents {
    uint8_t *bytes; /* from malloc, with a zero after the last */
    size_t size;
} file_contents;

/* As fopen. */
FILE *file_open(const char *path, const char *mode);

bool file_is_terminal(FILE *stream);

/* Unlike fread, it waits only until some bytes have come. *count is 0 at the end. It passes by the
 * stream's buffer, so read the stream in no other way. */
const char *file_read_available(FILE *stream, void *bytes, size_t capacity, size_t *count);

/* These refuse folders, pipes and devices, and a file of more than 4 GiB. */
const char *file_size(const char *path, size_t *size);
const char *file_read(const char *path, file_contents *contents);

/* Writes a file beside `path` and renames it, so that a failure keeps what was there. A link is
 * followed, and a pipe or a device is written to in place. */
const char *file_replace(const char *path, const void *bytes, size_t size);

/* Checks that file_replace could write there, before long work. It leaves nothing behind. */
const char *file_check_replaceable(const char *path);

/* Whether both paths lead to one file that exists, through whatever links. */
bool file_is_same(const char *path, const char *other);

/* Whether it is a pipe, a device, or the name of standard output. */
bool file_is_stream(const char *path);

/* The part of a path after its last slash or backslash. */
const char *file_name(const char *path);

/* Whether the path ends in `extension` (".png"), in either case. */
bool file_has_extension(const char *path, const char *extension);

/* main's arguments in UTF-8, which on Windows they are not. They last as long as the process. */
char **utf8_arguments(int *count, char **arguments);

#ifdef __cplusplus
}
#endif
#endif
