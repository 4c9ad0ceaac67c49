#include "model/assimp/ply.h"

#include "model/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PROPERTIES 256

typedef struct property {
    size_t count_size; /* bytes of a list's count; 0 if it is no list */
    size_t value_size;
} property;

typedef struct element {
    uint64_t count;
    property properties[MAX_PROPERTIES];
    size_t property_count;
} element;

typedef struct data_cursor {
    const uint8_t *next, *end;
    bool binary, big_endian;
} data_cursor;

/* 0 for a type that PLY does not have. */
static size_t type_size(const char *type) {
    static const struct {
        const char *name;
        size_t size;
    } types[] = {{"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},
                 {"short", 2}, {"ushort", 2},  {"int16", 2},  {"uint16", 2},
                 {"int", 4},   {"uint", 4},    {"int32", 4},  {"uint32", 4},
                 {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (strcmp(type, types[i].name) == 0) {
            return types[i].size;
        }
    }
    return 0;
}

static bool skip_bytes(data_cursor *data, uint64_t count, size_t size) {
    if (size && count > (size_t)(data->end - data->next) / size) {
        return false;
    }
    data->next += count * size;
    return true;
}

static bool skip_property(data_cursor *data, property field) {
    const uint8_t *count_bytes = data->next;
    if (!skip_bytes(data, 1, field.count_size)) {
        return false;
    }
    uint64_t count = field.count_size ? 0 : 1;
    for (size_t i = 0; i < field.count_size; i++) {
        count = count << 8U | count_bytes[data->big_endian ? i : field.count_size - 1 - i];
    }
    return skip_bytes(data, count, field.value_size);
}

static bool skip_record(data_cursor *data, const element *kind) {
    const uint8_t *start = data->next;
    if (!data->binary) {
        const uint8_t *line_end = memchr(start, '\n', (size_t)(data->end - start));
        data->next = line_end ? line_end + 1 : start;
    }
    for (size_t i = 0; data->binary && i < kind->property_count; i++) {
        if (!skip_property(data, kind->properties[i])) {
            return false;
        }
    }
    return data->next > start;
}

static bool skip_element(data_cursor *data, const element *kind) {
    for (uint64_t i = 0; kind->property_count && i < kind->count; i++) {
        if (!skip_record(data, kind)) {
            return false;
        }
    }
    return true;
}

/* Whether the data holds all that the header, which ends where the data starts, promises. */
static bool is_complete(const char *header, data_cursor data) {
    const char *header_end = (const char *)data.next;
    element kind = {0};
    for (const char *at = header; at < header_end; at = strchr(at, '\n') + 1) {
        char line[128];
        char words[4][32] = {{0}};
        const size_t length = strcspn(at, "\n");
        snprintf(line, sizeof line, "%.*s", length < sizeof line ? (int)length : 0, at);
        sscanf(line, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]);
        if (strcmp(words[0], "format") == 0) {
            data.binary = strncmp(words[1], "binary", 6) == 0;
            data.big_endian = strcmp(words[1], "binary_big_endian") == 0;
        } else if (strcmp(words[0], "element") == 0) {
            if (!skip_element(&data, &kind)) {
                return false;
            }
            kind = (element){.count = strtoull(words[2], NULL, 10)};
        } else if (strcmp(words[0], "property") == 0 && kind.property_count < MAX_PROPERTIES) {
            kind.properties[kind.property_count++] =
                strcmp(words[1], "list") == 0 ? (property){type_size(words[2]), type_size(words[3])}
                                              : (property){0, type_size(words[1])};
        }
    }
    return skip_element(&data, &kind);
}

bool ply_repair(file_contents *contents, model_error *error) {
    const char *header = (const char *)contents->bytes;
    const char *last_line = strstr(header, "\nend_header");
    const char *line_end = last_line ? strchr(last_line + 1, '\n') : NULL;
    if (!line_end) {
        return model_fail(error, "it has no whole PLY header: end_header is missing");
    }
    const size_t header_size = (size_t)(line_end + 1 - header);
    const data_cursor data = {contents->bytes + header_size, contents->bytes + contents->size, 0,
                              0};
    if (!is_complete(header, data)) {
        return model_fail(error, "it is cut short: it holds less than its PLY header promises");
    }
    if (line_end[1] == '\n' && line_end[-1] != '\r') { /* after CRLF, Assimp drops the right one */
        uint8_t *bytes = realloc(contents->bytes, contents->size + 2);
        if (!bytes) {
            return model_fail(error, "out of memory");
        }
        memmove(bytes + header_size, bytes + header_size - 1, contents->size + 2 - header_size);
        bytes[header_size - 1] = '\r';
        *contents = (file_contents){bytes, contents->size + 1};
    }
    return true;
}
