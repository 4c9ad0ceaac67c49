#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define REPLACEMENT_CHARACTER 0xFFFDU

typedef struct character {
    uint32_t code; /* the code point, or the stray byte */
    size_t length; /* in bytes */
    bool valid;
} character;

static size_t sequence_length(uint8_t lead) {
    if (lead < 0xC0 || lead >= 0xF8) {
        return 1;
    }
    if (lead < 0xE0) {
        return 2;
    }
    return lead < 0xF0 ? 3 : 4;
}

/* Strict UTF-8 (RFC 3629): no overlong forms, no surrogates. */
static character decode(const char *text) {
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    const character single = {bytes[0], 1, bytes[0] < 0x80};
    const size_t length = sequence_length(bytes[0]);
    if (length == 1) {
        return single;
    }
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0U) != 0x80) {
            return single;
        }
        code = code << 6U | (bytes[i] & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < smallest[length] || code > 0x10FFFF || surrogate) {
        return single;
    }
    return (character){code, length, true};
}

/* Control codes, line separators, and the marks that reorder the text around them. */
static bool is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

uint32_t text_take_character(const char **text) {
    const character next = decode(*text);
    *text += next.length;
    return next.valid && !is_control(next.code) ? next.code : REPLACEMENT_CHARACTER;
}

text_spelling text_spell_for_terminal(const char **text) {
    const character next = decode(*text);
    text_spelling shown = {{0}};
    if (next.valid && !is_control(next.code)) {
        memcpy(shown.text, *text, next.length);
    } else if (next.length == 1) {
        snprintf(shown.text, sizeof shown.text, "\\x%02x", (unsigned)(uint8_t)next.code);
    } else {
        snprintf(shown.text, sizeof shown.text, "\\u%04x", (unsigned)(uint16_t)next.code);
    }
    *text += next.length;
    return shown;
}

void text_print(FILE *stream, const char *text) {
    while (*text) {
        const text_spelling shown = text_spell_for_terminal(&text);
        fputs(shown.text, stream);
    }
}

void text_escape(char *buffer, size_t size, const char *text) {
    size_t length = 0;
    while (*text) {
        const text_spelling shown = text_spell_for_terminal(&text);
        const size_t added = strlen(shown.text);
        if (length + added >= size) {
            break;
        }
        memcpy(buffer + length, shown.text, added);
        length += added;
    }
    buffer[length] = '\0';
}

text_spelling text_spell_for_json(const char **text) {
    const character next = decode(*text);
    text_spelling shown = {"\\"};
    if (!next.valid || is_control(next.code)) {
        snprintf(shown.text, sizeof shown.text, "\\u%04x",
                 (unsigned)(uint16_t)(next.valid ? next.code : REPLACEMENT_CHARACTER));
    } else {
        memcpy(shown.text + (next.code == '"' || next.code == '\\'), *text, next.length);
    }
    *text += next.length;
    return shown;
}

void text_print_json(FILE *stream, const char *text) {
    fputc('"', stream);
    while (*text) {
        const text_spelling shown = text_spell_for_json(&text);
        fputs(shown.text, stream);
    }
    fputc('"', stream);
}

bool text_equal_any_case(const char *a, const char *b) {
    while (*a && tolower((unsigned char)*a) == tolower((unsigned char)*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

char *text_copy(const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}
