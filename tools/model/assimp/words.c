#include "model/assimp/words.h"

#include "model/error.h"
#include "support/number.h"

#include <math.h>

#define MAX_PLAIN_NUMBER 1e18 /* Assimp reads the digits before the point into 64 bits */

span span_trimmed(span text) {
    while (text.start < text.end && (unsigned char)*text.start <= ' ') {
        text.start++;
    }
    while (text.start < text.end && (unsigned char)text.end[-1] <= ' ') {
        text.end--;
    }
    return text;
}

/* Microsoft's printf writes "1.#QNAN", "1.#IND" and "1.#INF", or since 2015 "nan(ind)". */
static bool is_windows_nan(span word) {
    return word_starts_with(word, "1.#q") || word_starts_with(word, "1.#in") ||
           word_starts_with(word, "nan(");
}

span span_before_comment(span line) {
    const char *mark = memchr(line.start, '#', span_size(line));
    while (mark && mark - line.start >= 2 && is_windows_nan((span){mark - 2, line.end})) {
        mark = memchr(mark + 1, '#', (size_t)(line.end - mark - 1));
    }
    return (span){line.start, mark ? mark : line.end};
}

span take_line(span *text) {
    const span line = {text->start, text->start + strcspn(text->start, "\r\n")};
    text->start = line.end;
    if (line.end < text->end) {
        text->start += line.end[0] == '\r' && line.end[1] == '\n' ? 2 : 1;
    }
    return span_trimmed(line);
}

size_t take_words(span *text, span *words, size_t limit) {
    size_t count = 0;
    for (size_t i = 0; i < limit; i++) {
        words[i] = take_word(text);
        count += span_size(words[i]) > 0;
    }
    return count;
}

size_t line_number_at(const file_contents *contents, const char *at) {
    size_t line = 1;
    for (const char *c = span_of(contents).start; c < at; c++) {
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    }
    return line;
}

static bool is_not_finite(span word) {
    word.start += span_size(word) && (*word.start == '-' || *word.start == '+');
    return word_is(word, "nan") || word_is(word, "inf") || word_is(word, "infinity") ||
           is_windows_nan(word);
}

number_kind read_number(span word, double *value) {
    const bool has_comma_after = span_size(word) > 1 && word.end[-1] == ',';
    word.end -= has_comma_after;
    char decimal_sign = '\0';
    if (!number_read(word.start, span_size(word), value, &decimal_sign)) {
        *value = NAN;
        return is_not_finite(word) ? ODD_NUMBER : NOT_A_NUMBER;
    }
    if (has_comma_after || word.end[-1] == ',' || fabs(*value) >= MAX_PLAIN_NUMBER) {
        return ODD_NUMBER;
    }
    bool is_whole = !decimal_sign && *word.start != '+';
    for (const char *at = word.start + 1; is_whole && at < word.end; at++) {
        is_whole = *at >= '0' && *at <= '9';
    }
    return is_whole ? WHOLE_NUMBER : PLAIN_NUMBER;
}

bool read_count(span word, uint32_t *count) {
    double value = 0;
    const bool in_range = read_number(word, &value) && value >= 0 && value <= UINT32_MAX;
    *count = in_range ? (uint32_t)value : 0;
    return in_range && *count == value;
}

static bool buffer_append_number(byte_buffer *buffer, span word) {
    double value = 0;
    const number_kind kind = read_number(word, &value);
    if (kind == ODD_NUMBER) {
        buffer_print(buffer, " %.17g", value);
    } else if (kind != NOT_A_NUMBER) { /* in an OBJ, Assimp skips a number that starts with '.' */
        buffer_append(buffer, " 0", *word.start == '.' || *word.start == ',' ? 2 : 1);
        buffer_append_span(buffer, word);
    }
    return kind != NOT_A_NUMBER;
}

void buffer_append_numbers_or_zeros(byte_buffer *buffer, span line, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!buffer_append_number(buffer, take_word(&line))) {
            buffer_append_text(buffer, " 0");
        }
    }
}

bool buffer_append_position(byte_buffer *buffer, const span *words, size_t count,
                            const file_contents *contents, model_error *error) {
    double weight = 1;
    double value = 0;
    if (count == 4) {
        read_number(words[3], &weight);
    }
    for (size_t i = 0; i < count; i++) {
        const bool as_it_is = i < 3 && weight == 1;
        if (as_it_is ? !buffer_append_number(buffer, words[i]) : !read_number(words[i], &value)) {
            return model_fail(error, "line %zu: \"%.*s\" is not a number",
                              line_number_at(contents, words[i].start), SPAN_SHOWN(words[i]));
        }
        if (i < 3 && !as_it_is && weight != 0) {
            buffer_print(buffer, " %.17g", value / weight);
        }
    }
    return weight != 0 || model_fail(error, "line %zu: a vertex's fourth number, its weight, is 0",
                                     line_number_at(contents, words[3].start));
}

void buffer_append_tidy_lines(byte_buffer *buffer, span text) {
    const size_t start = buffer->size;
    buffer_reserve(buffer, span_size(text) + 1);
    while (span_size(text)) {
        const span line = take_line(&text);
        buffer_append_span(buffer, line);
        buffer_append(buffer, "\n", span_size(line) > 0);
    }
    for (size_t i = start; i < buffer->size; i++) {
        buffer->bytes[i] =
            buffer->bytes[i] < ' ' && buffer->bytes[i] != '\n' ? ' ' : buffer->bytes[i];
    }
}
