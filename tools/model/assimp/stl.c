#include "model/assimp/stl.h"

#include <ctype.h>
#include <string.h>

/* In bytes. The header ends with the triangle count, in 32 bits, little-endian. */
enum { HEADER_SIZE = 84, TRIANGLE_SIZE = 50 };

static uint64_t expected_binary_size(const file_contents *contents) {
    uint64_t count = 0;
    for (size_t i = 1; contents->size >= HEADER_SIZE && i <= 4; i++) {
        count = count << 8U | contents->bytes[HEADER_SIZE - i];
    }
    return HEADER_SIZE + TRIANGLE_SIZE * count;
}

bool stl_is_text(const file_contents *contents) {
    const char *text = (const char *)contents->bytes;
    return strncmp(text + strspn(text, " \t\r\n"), "solid", 5) == 0 &&
           contents->size != expected_binary_size(contents);
}

bool stl_is_truncated(const file_contents *contents) {
    return !stl_is_text(contents) && contents->size < expected_binary_size(contents);
}

void stl_lower_keywords(char *text) {
    for (char *line = text; *line; line = strchr(line, '\n') + 1) {
        const size_t length = strncmp(line, "SOLID", 5) == 0 ? 5 : strcspn(line, "\n");
        for (size_t i = 0; i < length; i++) {
            line[i] = (char)tolower((unsigned char)line[i]);
        }
    }
}
