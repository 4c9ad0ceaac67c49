#include "support/file_system.h"

#include "support/clock.h"
#include "support/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FILE_SIZE (UINT64_C(4) << 30U)

const char *file_size(const char *path, size_t *size) {
    uint64_t wide_size = 0;
    switch (file_inspect(path, &wide_size)) {
    case FILE_ABSENT:
        return strerror(errno);
    case FILE_FOLDER:
        return "it is a folder";
    case FILE_SPECIAL:
        return "it is a pipe or a device, not a file";
    case FILE_REGULAR:
        break;
    }
    if (wide_size > MAX_FILE_SIZE || wide_size >= SIZE_MAX) {
        return "it is larger than the limit of 4 GiB";
    }
    *size = (size_t)wide_size;
    return NULL;
}

const char *file_read(const char *path, file_contents *contents) {
    *contents = (file_contents){0};
    size_t size = 0;
    const char *problem = file_size(path, &size);
    if (problem) {
        return problem;
    }
    FILE *file = file_open(path, "rb");
    if (!file) {
        return strerror(errno);
    }
    uint8_t *bytes = malloc(size + 1);
    if (!bytes) {
        problem = "out of memory";
    } else if (fread(bytes, 1, size, file) != size) {
        problem = ferror(file) ? strerror(errno) : "it changed while it was read";
        free(bytes);
    } else {
        bytes[size] = 0;
        *contents = (file_contents){bytes, size};
    }
    fclose(file);
    return problem;
}

static const char *write_and_close(FILE *file, const void *bytes, size_t size) {
    const char *problem = fwrite(bytes, 1, size, file) == size ? NULL : strerror(errno);
    return fclose(file) == 0 ? problem : strerror(errno);
}

/* A short name in the same folder, so that the rename is atomic and no name is too long. */
static char *scratch_path_beside(const char *path) {
#ifdef _WIN32
    const int folder_length = (int)(file_name(path) - path);
#else
    const char *last_slash = strrchr(path, '/'); /* here a backslash is part of a name */
    const int folder_length = last_slash ? (int)(last_slash + 1 - path) : 0;
#endif
    const size_t size = (size_t)folder_length + sizeof ".fastpick-0123456789abcdef.tmp";
    char *scratch = malloc(size);
    if (scratch) {
        const uint64_t unique = (uint64_t)(clock_seconds() * 1e9) ^ (uintptr_t)scratch;
        snprintf(scratch, size, "%.*s.fastpick-%" PRIx64 ".tmp", folder_length, path, unique);
    }
    return scratch;
}

/* All of a replacement, or with `commit` false, all but the rename. */
static const char *write_beside(const char *path, const void *bytes, size_t size, bool commit) {
    char *target = file_resolve(path);
    char *scratch = target ? scratch_path_beside(target) : NULL;
    FILE *file = scratch ? file_open(scratch, "wb") : NULL;
    const char *problem = file ? write_and_close(file, bytes, size) : strerror(errno);
    if (!problem && commit && !file_move_over(scratch, target)) {
        problem = strerror(errno);
    }
    if (file && (problem || !commit)) {
        file_delete(scratch);
    }
    free(scratch);
    free(target);
    return problem;
}

const char *file_check_replaceable(const char *path) {
    uint64_t size = 0;
    const file_kind kind = file_inspect(path, &size);
    if (kind == FILE_FOLDER) {
        return "it is a folder";
    }
    if (kind == FILE_REGULAR) { /* a rename would replace even a read-only file */
        FILE *file = file_open(path, "ab");
        if (!file) {
            return strerror(errno);
        }
        fclose(file);
    }
    return kind == FILE_SPECIAL ? NULL : write_beside(path, "", 0, false);
}

const char *file_replace(const char *path, const void *bytes, size_t size) {
    uint64_t old_size = 0;
    if (file_inspect(path, &old_size) == FILE_SPECIAL) {
        FILE *file = file_open(path, "wb");
        return file ? write_and_close(file, bytes, size) : strerror(errno);
    }
    const char *problem = file_check_replaceable(path);
    return problem ? problem : write_beside(path, bytes, size, true);
}

bool file_is_stream(const char *path) {
    uint64_t size = 0; /* standard output looks like a plain file when it is sent to one */
    return file_inspect(path, &size) == FILE_SPECIAL || strcmp(path, "/dev/stdout") == 0;
}

const char *file_name(const char *path) {
    const char *name = path;
    for (const char *at = path; *at; at++) {
        if (*at == '/' || *at == '\\') {
            name = at + 1;
        }
    }
    return name;
}

bool file_has_extension(const char *path, const char *extension) {
    const size_t path_length = strlen(path);
    const size_t length = strlen(extension);
    return path_length >= length && text_equal_any_case(path + path_length - length, extension);
}
