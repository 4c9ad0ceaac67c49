#include "support/file_system.h"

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

char *file_resolve(const char *path) {
    char *resolved = realpath(path, NULL);
    return resolved ? resolved : strdup(path);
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
