#include "model/plain_text.h"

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

static const char *convert_utf16(file_contents *contents) {
    const bool big_endian = contents->bytes[0] == 0xFE;
    uint8_t *utf8 = calloc(contents->size / 2, 3); /* the mark's share holds the final zero */
    if (!utf8) {
        return "out of memory";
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
    return NULL;
}

/* Ends each line with one LF, and drops blank lines and the spaces at either end of a line. */
static const char *tidy_lines(file_contents *contents) {
    uint8_t *text = realloc(contents->bytes, contents->size + 2);
    if (!text) {
        return "out of memory";
    }
    text[contents->size] = '\n';
    size_t length = 0;
    size_t line_start = 0;
    for (size_t i = 0; i <= contents->size; i++) {
        const uint8_t byte = text[i] == '\t' ? ' ' : text[i];
        if (byte != '\n' && byte != '\r') {
            if (byte != ' ' || length > line_start) {
                text[length++] = byte;
            }
        } else if (length > line_start) {
            while (text[length - 1] == ' ') {
                length--;
            }
            text[length++] = '\n';
            line_start = length;
        }
    }
    text[length] = '\0';
    *contents = (file_contents){text, length};
    return NULL;
}

/* STL and PLY come as text or as binary. A binary STL has a zero in its count or in its
 * attributes; a PLY says which it is. */
static bool is_binary(const char *path, const file_contents *contents) {
    const char *text = (const char *)contents->bytes;
    return strlen(text) != contents->size ||
           (file_has_extension(path, ".ply") && !strstr(text, "ascii"));
}

const char *make_plain_text(const char *path, file_contents *contents) {
    static const char *const line_formats[] = {".obj", ".mtl", ".stl", ".ply", ".off", NULL};
    static const char *const other_formats[] = {".gltf", ".ifc", ".dxf", ".fbx", ".x", NULL};
    const bool by_lines = has_any_extension(path, line_formats);
    if (!by_lines && !has_any_extension(path, other_formats)) {
        return NULL; /* binary, or XML, whose parser knows its encodings */
    }
    if (starts_with(contents, "\xFF\xFE") || starts_with(contents, "\xFE\xFF")) {
        const char *problem = convert_utf16(contents);
        if (problem) {
            return problem;
        }
    }
    while (starts_with(contents, "\xEF\xBB\xBF")) {
        contents->size -= 3;
        memmove(contents->bytes, contents->bytes + 3, contents->size + 1);
    }
    return by_lines && !is_binary(path, contents) ? tidy_lines(contents) : NULL;
}
