#include "support/file_system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

#include <shellapi.h>

typedef struct wide_text {
    wchar_t units[4096];
} wide_text;

static bool widen(const char *text, wide_text *wide) {
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, wide->units, ARRAYSIZE(wide->units))) {
        errno = ENAMETOOLONG;
        return false;
    }
    return true;
}

FILE *file_open(const char *path, const char *mode) {
    wide_text wide_path;
    wide_text wide_mode;
    if (!widen(path, &wide_path) || !widen(mode, &wide_mode)) {
        return NULL;
    }
    return _wfopen(wide_path.units, wide_mode.units);
}

bool file_is_terminal(FILE *stream) {
    return _isatty(_fileno(stream));
}

const char *file_read_available(FILE *stream, void *bytes, size_t capacity, size_t *count) {
    if (!file_is_terminal(stream)) { /* a console needs text mode for Ctrl+Z to end the input */
        (void)_setmode(_fileno(stream), _O_BINARY);
    }
    const int got =
        _read(_fileno(stream), bytes, capacity < INT_MAX ? (unsigned)capacity : INT_MAX);
    *count = got < 0 ? 0 : (size_t)got;
    return got < 0 ? strerror(errno) : NULL;
}

file_kind file_inspect(const char *path, uint64_t *size) {
    wide_text wide;
    struct _stat64 status;
    if (!widen(path, &wide) || _wstat64(wide.units, &status) != 0) {
        return FILE_ABSENT;
    }
    *size = (uint64_t)status.st_size;
    if ((status.st_mode & _S_IFMT) == _S_IFDIR) {
        return FILE_FOLDER;
    }
    return (status.st_mode & _S_IFMT) == _S_IFREG ? FILE_REGULAR : FILE_SPECIAL;
}

/* With no right to read or write, so that it is in no other program's way. */
static HANDLE open_to_ask(const char *path) {
    wide_text wide;
    if (!widen(path, &wide)) {
        return INVALID_HANDLE_VALUE;
    }
    return CreateFileW(wide.units, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, 0, NULL);
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *identity) {
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    const bool known = GetFileInformationByHandle(file, identity);
    CloseHandle(file);
    return known;
}

bool file_is_same(const char *path, const char *other) {
    BY_HANDLE_FILE_INFORMATION a;
    BY_HANDLE_FILE_INFORMATION b;
    return identify(path, &a) && identify(other, &b) &&
           a.dwVolumeSerialNumber == b.dwVolumeSerialNumber &&
           a.nFileIndexHigh == b.nFileIndexHigh && a.nFileIndexLow == b.nFileIndexLow;
}

static bool is_link(const char *path) {
    wide_text wide;
    const DWORD attributes =
        widen(path, &wide) ? GetFileAttributesW(wide.units) : INVALID_FILE_ATTRIBUTES;
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT);
}

/* Windows names only a target that it can open, so a link to nothing is an error. */
char *file_resolve(const char *path) {
    if (!is_link(path)) {
        return _strdup(path);
    }
    wide_text target;
    DWORD length = 0;
    HANDLE file = open_to_ask(path);
    if (file != INVALID_HANDLE_VALUE) {
        length = GetFinalPathNameByHandleW(file, target.units, ARRAYSIZE(target.units), 0);
        CloseHandle(file);
    }
    char text[3 * ARRAYSIZE(target.units)];
    if (length == 0 || length >= ARRAYSIZE(target.units) ||
        !WideCharToMultiByte(CP_UTF8, 0, target.units, -1, text, sizeof text, NULL, NULL)) {
        errno = ENOENT;
        return NULL;
    }
    return _strdup(text);
}

bool file_move_over(const char *from, const char *to) {
    wide_text wide_from;
    wide_text wide_to;
    if (!widen(from, &wide_from) || !widen(to, &wide_to)) {
        return false;
    }
    if (!MoveFileExW(wide_from.units, wide_to.units, MOVEFILE_REPLACE_EXISTING)) {
        errno = EACCES;
        return false;
    }
    return true;
}

void file_delete(const char *path) {
    wide_text wide;
    if (widen(path, &wide)) {
        DeleteFileW(wide.units);
    }
}

char **utf8_arguments(int *count, char **arguments) {
    int wide_count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &wide_count);
    /* One block: the pointers, then the text, in which a UTF-16 unit takes three bytes at most. */
    const size_t table_size = ((size_t)wide_count + 1) * sizeof(char *);
    int room = 3 * (int)wcslen(GetCommandLineW()) + wide_count;
    char **table = wide ? calloc(1, table_size + (size_t)room) : NULL;
    if (table) {
        char *text = (char *)table + table_size;
        for (int i = 0; i < wide_count; i++) {
            const int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, text, room, NULL, NULL);
            table[i] = text;
            text += size;
            room -= size;
        }
        *count = wide_count;
    }
    LocalFree(wide);
    return table ? table : arguments;
}
