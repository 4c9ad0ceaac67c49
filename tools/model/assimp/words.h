/* The lines, words and numbers of the text formats, however an editor has saved them. */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_WORDS_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_WORDS_H

#include "model/assimp/replace.h"

/* A part of a file's contents. */
typedef struct span {
    const char *start, *end;
} span;

static inline span span_of(const file_contents *contents) {
    return (span){(const char *)contents->bytes, (const char *)contents->bytes + contents->size};
}

static inline size_t span_size(span text) {
    return (size_t)(text.end - text.start);
}

/* For "%.*s" in a message. */
#define SPAN_SHOWN(text) (span_size(text) < 40 ? (int)span_size(text) : 40), (text).start

static inline void buffer_append_span(byte_buffer *buffer, span text) {
    buffer_append(buffer, text.start, span_size(text));
}

/* Without the spaces and control characters at either end. */
span span_trimmed(span text);

/* Up to a '#' that is not part of a number. */
span span_before_comment(span line);

/* `keyword` is in lower case, and the word may be in any. */
static inline bool word_is(span word, const char *keyword) {
    for (; word.start < word.end && *keyword; word.start++, keyword++) {
        const char letter = *word.start;
        if (letter != *keyword && (letter < 'A' || letter > 'Z' || letter + 32 != *keyword)) {
            return false;
        }
    }
    return word.start == word.end && !*keyword;
}

static inline bool word_starts_with(span word, const char *prefix) {
    return span_size(word) >= strlen(prefix) &&
           word_is((span){word.start, word.start + strlen(prefix)}, prefix);
}

/* Steps past the next line, which may end in LF, CRLF or CR, and gives it trimmed. `text` ends
 * where the file does. */
span take_line(span *text);

/* Steps past the next word. It is empty if there is none. */
static inline span take_word(span *text) {
    const char *at = text->start;
    while (at < text->end && (unsigned char)*at <= ' ') {
        at++;
    }
    const char *start = at;
    while (at < text->end && (unsigned char)*at > ' ') {
        at++;
    }
    text->start = at;
    return (span){start, at};
}

/* Takes up to `limit` words, and returns how many there were. */
size_t take_words(span *text, span *words, size_t limit);

/* The line that `at` is on, from 1. It reads all the text before, so it is for messages. */
size_t line_number_at(const file_contents *contents, const char *at);

typedef enum number_kind {
    NOT_A_NUMBER,
    WHOLE_NUMBER,
    PLAIN_NUMBER, /* with a decimal point or a decimal comma */
    ODD_NUMBER    /* which Assimp would misread, as "1.5," or "1.#INF", or with very many digits */
} number_kind;

/* The value is NaN for a word that is no number, or that spells infinity or NaN. */
number_kind read_number(span word, double *value);

/* False unless the word is a whole number that fits, though perhaps written as "3.0". */
bool read_count(span word, uint32_t *count);

/* Writes the line's first `count` numbers, each after a space and spelled so that Assimp reads it.
 * They do not matter to picking, so a zero stands for any that is bad. */
void buffer_append_numbers_or_zeros(byte_buffer *buffer, span line, size_t count);

/* The same for a vertex, of which `words` holds x, y, z and, if `count` is 4, a weight to divide
 * by. The error names the line in `contents`. */
bool buffer_append_position(byte_buffer *buffer, const span *words, size_t count,
                            const file_contents *contents, model_error *error);

/* Writes each line that is not blank, trimmed, with spaces for tabs and an LF at its end. */
void buffer_append_tidy_lines(byte_buffer *buffer, span text);

#endif
