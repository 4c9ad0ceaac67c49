#include "model/assimp/off.h"

#include <stdlib.h>
#include <string.h>

/* Skips white space and comments. */
static const char *next_token(const char *text) {
    text += strspn(text, " \t\r\n");
    while (*text == '#') {
        text += strcspn(text, "\r\n");
        text += strspn(text, " \t\r\n");
    }
    return text;
}

static const char *next_line(const char *text) {
    return next_token(text + strcspn(text, "\r\n"));
}

/* Returns 0, and stays on the line, if the line has no more numbers. */
static uint64_t take_number(const char **text) {
    *text += strspn(*text, " \t");
    if (**text == '\r' || **text == '\n') {
        return 0;
    }
    char *end = NULL;
    const uint64_t number = strtoull(*text, &end, 10);
    *text = end;
    return number;
}

static uint64_t take_header_number(const char **text) {
    const uint64_t number = take_number(text);
    *text = next_token(*text);
    return number;
}

/* The header is an optional keyword, [ST][C][N][4][n]OFF, a dimension if the keyword has the n, and
 * the counts of vertices, faces and edges. */
off_header off_read_header(const char *text) {
    text = next_token(text);
    const size_t prefix = strspn(text, "STCN4n");
    if (strncmp(text + prefix, "OFF", 3) == 0) {
        const bool has_dimension = prefix > 0 && text[prefix - 1] == 'n';
        text = next_token(text + prefix + 3);
        if (has_dimension) {
            take_header_number(&text);
        }
    }
    const uint64_t vertex_count = take_header_number(&text);
    const uint64_t face_count = take_header_number(&text);
    take_header_number(&text);
    return (off_header){vertex_count, face_count, text};
}

static bool face_in_range(const char *line, uint64_t vertex_count) {
    for (uint64_t corners = take_number(&line); corners > 0; corners--) {
        const char *start = line;
        if (take_number(&line) >= vertex_count) {
            return false;
        }
        if (line == start) {
            break;
        }
    }
    return true;
}

bool off_indices_in_range(const off_header *header) {
    const char *line = header->vertices;
    for (uint64_t i = 0; *line && i < header->vertex_count; i++) {
        line = next_line(line);
    }
    for (uint64_t i = 0; *line && i < header->face_count; i++) {
        if (!face_in_range(line, header->vertex_count)) {
            return false;
        }
        line = next_line(line);
    }
    return true;
}
