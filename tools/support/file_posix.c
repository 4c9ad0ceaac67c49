#include "support/file_system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *file_open(const char *path, const char *mode) {
    return fopen(path, mode);
}

bool file_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

const char *file_read_available(FILE *stream, void *bytes, size_t capacity, size_t *count) {
    const ssize_t got = read(fileno(stream), bytes, capacity);
    *count = got < 0 ? 0 : (size_t)got;
    return got < 0 ? strerror(errno) : NULL;
}

file_kind file_inspect(const char *path, uint64_t *size) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return FILE_ABSENT;
    }
    *size = (uint64_t)status.st_size;
    if (S_ISDIR(status.st_mode)) {
        return FILE_FOLDER;
    }
    return S_ISREG(status.st_mode) ? FILE_REGULAR : FILE_SPECIAL;
}

bool file_is_same(const char *path, const char *other) {
    struct stat a;
    struct stat b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* Not realpath, which fails on a link to a file that is yet to be made. */
char *file_resolve(const char *path) {
    enum { MAX_LINKS = 40, LONGEST_TARGET = 4096 }; /* Linux's own limits */
    char *resolved = strdup(path);
    for (int links = 0; resolved && links <= MAX_LINKS; links++) {
        char target[LONGEST_TARGET];
        const ssize_t length = readlink(resolved, target, sizeof target);
        if (length <= 0) {
            return resolved;
        }
        const char *last_slash = target[0] == '/' ? NULL : strrchr(resolved, '/');
        const int folder_length = last_slash ? (int)(last_slash + 1 - resolved) : 0;
        const size_t size = (size_t)folder_length + (size_t)length + 1;
        char *next = malloc(size);
        if (next) {
            snprintf(next, size, "%.*s%.*s", folder_length, resolved, (int)length, target);
        }
        free(resolved);
        resolved = next;
    }
    const int error = resolved ? ELOOP : ENOMEM;
    free(resolved);
    errno = error;
    return NULL;
}

bool file_move_over(const char *from, const char *to) {
    struct stat old;
    if (stat(to, &old) == 0) {
        chmod(from, old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    }
    return rename(from, to) == 0;
}

void file_delete(const char *path) {
    unlink(path);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): Windows sets the count. */
char **utf8_arguments(int *count, char **arguments) {
    (void)count;
    return arguments;
}
