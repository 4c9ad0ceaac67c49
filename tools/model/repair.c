#include "model/repair.h"

#include "model/error.h"
#include "model/obj.h"
#include "model/ply.h"

#include <ctype.h>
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

static uint8_t *put_utf8(uint8_t *end, uint32_t code) {
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    unsigned trailing = (unsigned)((code >= 0x80) + (code >= 0x800) + (code >= 0x10000));
    *end++ = (uint8_t)(leads[trailing] | code >> (6 * trailing));
    while (trailing--) {
        *end++ = (uint8_t)(0x80U | (code >> (6 * trailing) & 0x3FU));
    }
    return end;
}

static uint32_t utf16_unit(const uint8_t *bytes, bool big_endian) {
    return (uint32_t)bytes[!big_endian] << 8U | bytes[big_endian];
}

static bool convert_utf16(file_contents *contents) {
    const bool big_endian = contents->bytes[0] == 0xFE;
    uint8_t *utf8 = calloc(contents->size / 2, 3); /* the mark's share holds the final zero */
    if (!utf8) {
        return false;
    }
    uint8_t *end = utf8;
    for (size_t i = 2; i + 2 <= contents->size; i += 2) {
        uint32_t code = utf16_unit(contents->bytes + i, big_endian);
        if ((code & 0xFC00U) == 0xD800 && i + 4 <= contents->size) {
            i += 2;
            const uint32_t low = utf16_unit(contents->bytes + i, big_endian);
            code = 0x10000 + ((code & 0x3FFU) << 10U | (low & 0x3FFU));
        }
        end = put_utf8(end, code);
    }
    free(contents->bytes);
    *contents = (file_contents){utf8, (size_t)(end - utf8)};
    return true;
}

static bool make_utf8(file_contents *contents) {
    const bool utf16 = starts_with(contents, "\xFF\xFE") || starts_with(contents, "\xFE\xFF");
    if (utf16 && !convert_utf16(contents)) {
        return false;
    }
    while (starts_with(contents, "\xEF\xBB\xBF")) {
        contents->size -= 3;
        memmove(contents->bytes, contents->bytes + 3, contents->size + 1);
    }
    return true;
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

/* Some exporters write all of an STL in capitals. The solids' names keep their case. */
static void lower_stl_keywords(char *line) {
    for (; *line; line = strchr(line, '\n') + 1) {
        const size_t length = strncmp(line, "SOLID", 5) == 0 ? 5 : strcspn(line, "\n");
        for (size_t i = 0; i < length; i++) {
            line[i] = (char)tolower((unsigned char)line[i]);
        }
    }
}

/* Assimp allocates for the counts in an OFF's header before it looks at the rest. */
static bool off_counts_fit(const file_contents *contents) {
    const char *text = (const char *)contents->bytes;
    while (*text && !isdigit((unsigned char)*text)) {
        text = *text == '#' ? strchr(text, '\n') : text + 1;
    }
    char *rest = NULL;
    return strtoull(text, &rest, 10) < contents->size && strtoull(rest, NULL, 10) < contents->size;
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
    if ((by_lines || has_any_extension(path, other_text_formats)) && !make_utf8(contents)) {
        return model_fail(error, "out of memory");
    }
    if (by_lines && is_text(path, contents)) {
        if (!tidy_lines(contents, is_obj)) { /* an OBJ's errors come with line numbers */
            return model_fail(error, "out of memory");
        }
        if (file_has_extension(path, ".stl") && starts_with(contents, "SOLID")) {
            lower_stl_keywords((char *)contents->bytes);
        }
        if (file_has_extension(path, ".off") && !off_counts_fit(contents)) {
            return model_fail(error, "it is cut short: it holds less than its OFF header promises");
        }
        if (is_obj) {
            return obj_repair(contents, error);
        }
    }
    return !file_has_extension(path, ".ply") || ply_repair(contents, error);
}
