#include "model/assimp/repair.h"

#include "model/assimp/obj.h"
#include "model/assimp/off.h"
#include "model/assimp/ply.h"
#include "model/assimp/stl.h"
#include "model/encoding.h"
#include "model/error.h"

#include <stdlib.h>
#include <string.h>

static bool starts_with(const file_contents *contents, const char *prefix) {
    const size_t length = strlen(prefix);
    return contents->size >= length && memcmp(contents->bytes, prefix, length) == 0;
}

static bool has_any_extension(const char *path, const char *const *extensions) {
    while (*extensions && !file_has_extension(path, *extensions)) {
        extensions++;
    }
    return *extensions != NULL;
}

/* Ends each line with one LF, turns tabs into spaces, and drops those at either end of a line. */
static bool tidy_lines(file_contents *contents, bool keep_blank_lines) {
    uint8_t *text = realloc(contents->bytes, contents->size + 2);
    if (!text) {
        return false;
    }
    text[contents->size] = '\n';
    size_t length = 0;
    size_t line_start = 0;
    for (size_t i = 0; i <= contents->size; i++) {
        const uint8_t byte = text[i] == '\t' ? ' ' : text[i];
        if (byte == '\n' || byte == '\r') {
            i += byte == '\r' && text[i + 1] == '\n';
            while (length > line_start && text[length - 1] == ' ') {
                length--;
            }
            if (length > line_start || keep_blank_lines) {
                text[length++] = '\n';
            }
            line_start = length;
        } else if (byte != ' ' || length > line_start) {
            text[length++] = byte;
        }
    }
    text[length] = '\0';
    *contents = (file_contents){text, length};
    return true;
}

/* Assimp allocates for the counts in an OFF's header before it looks at the rest. */
static bool off_counts_fit(const file_contents *contents) {
    const off_header header = off_read_header((const char *)contents->bytes);
    return header.vertex_count < contents->size && header.face_count < contents->size;
}

/* A binary STL has a zero byte in its triangle count or its attributes; a PLY says what it is. */
static bool is_text(const char *path, const file_contents *contents) {
    const char *text = (const char *)contents->bytes;
    return strlen(text) == contents->size &&
           !(file_has_extension(path, ".ply") && strstr(text, "format binary"));
}

bool repair_file(const char *path, file_contents *contents, model_error *error) {
    static const char *const line_formats[] = {".obj", ".mtl", ".stl", ".ply", ".off", NULL};
    static const char *const other_text_formats[] = {".gltf", ".dae", ".ifc", ".dxf", ".fbx",
                                                     ".x",    ".ase", ".ac",  NULL};
    const bool by_lines = has_any_extension(path, line_formats);
    const bool is_obj = file_has_extension(path, ".obj");
    if ((by_lines || has_any_extension(path, other_text_formats)) && !make_utf8(contents, error)) {
        return false;
    }
    if (by_lines && is_text(path, contents)) {
        if (!tidy_lines(contents, is_obj)) { /* an OBJ's errors come with line numbers */
            return model_fail(error, "out of memory");
        }
        if (file_has_extension(path, ".stl") && starts_with(contents, "SOLID")) {
            stl_lower_keywords((char *)contents->bytes);
        }
        if (file_has_extension(path, ".off") && !off_counts_fit(contents)) {
            return model_fail(error, "it is cut short: it holds less than its OFF header promises");
        }
        if (is_obj) {
            return obj_repair(contents, error);
        }
    }
    if (file_has_extension(path, ".stl") && stl_is_truncated(contents)) {
        return model_fail(error, "it is cut short, or is not an STL");
    }
    return !file_has_extension(path, ".ply") || ply_repair(contents, error);
}
