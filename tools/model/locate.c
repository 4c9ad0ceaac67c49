#include "model/locate.h"

#include "support/file.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#ifndef _WIN32
#include <dirent.h>
#endif

static bool exists(const char *path) {
    size_t size = 0;
    return file_size(path, &size) == NULL;
}

#ifndef _WIN32
/* Respells the part of `path` at `part`, which ends the string, as its folder has it. */
static void match_case_of_part(char *path, char *part) {
    const char first = *part;
    *part = '\0';
    DIR *folder = opendir(part == path ? "." : path);
    *part = first;
    if (!folder) {
        return;
    }
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (text_equal_any_case(entry->d_name, part)) {
            memcpy(part, entry->d_name, strlen(part) + 1);
            break;
        }
    }
    closedir(folder);
}
#endif

/* Whether the file exists once the parts from `rest` on are respelled, as Windows would find it. */
static bool exists_in_any_case(char *path, char *rest) {
#ifndef _WIN32
    while (rest && !exists(path)) {
        char *slash = strchr(rest, '/');
        if (slash) {
            *slash = '\0';
        }
        match_case_of_part(path, rest);
        if (slash) {
            *slash = '/';
        }
        rest = slash ? slash + 1 : NULL;
    }
#endif
    (void)rest;
    return exists(path);
}

static void copy_as_path(char *path, const char *name) {
    while (*name) {
        if (name[0] == '%' && isxdigit((uint8_t)name[1]) && isxdigit((uint8_t)name[2])) {
            *path++ = (char)strtol((char[]){name[1], name[2], '\0'}, NULL, 16);
            name += 3;
        } else {
            *path++ = (char)(*name == '\\' ? '/' : *name);
            name++;
        }
    }
    *path = '\0';
}

char *locate_file(const char *model_path, const char *name) {
    const size_t folder_length = (size_t)(file_name(model_path) - model_path);
    const size_t name_size = strlen(name) + 1;
    char *path = malloc(folder_length + name_size);
    if (!path) {
        return NULL;
    }
    /* Assimp puts the model's folder in front of some names and not of others. */
    const bool in_folder = strncmp(name, model_path, folder_length) == 0;
    const char *tail = in_folder ? name + folder_length : name;
    char *rest = path + folder_length;
    memcpy(path, model_path, folder_length);
    memcpy(rest, tail, strlen(tail) + 1);
    if (exists(path)) {
        return path;
    }
    if (exists(name)) {
        return memcpy(path, name, name_size);
    }
    while (tail) { /* drops one leading folder each time */
        copy_as_path(rest, tail);
        if (exists_in_any_case(path, rest)) {
            return path;
        }
        tail = strpbrk(tail, "/\\");
        tail = tail ? tail + 1 : NULL;
    }
    free(path);
    return NULL;
}
