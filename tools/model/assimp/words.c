#include "model/assimp/words.h"

#include "model/error.h"

#include <math.h>
#include <stdlib.h>

#define MAX_NUMBER_SIZE 400 /* "%f" of the largest double fits */
#define MAX_PLAIN_DIGITS 18 /* Assimp reads the digits before the point into 64 bits */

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
    size_t number = 1;
    for (const char *c = span_of(contents).start; c < at; c++) {
        number += *c == '\n' || (*c == '\r' && c[1] != '\n');
    }
    return number;
}

static size_t skip_digits(span *word) {
    const char *start = word->start;
    while (word->start < word->end && *word->start >= '0' && *word->start <= '9') {
        word->start++;
    }
    return (size_t)(word->start - start);
}

static bool skip_one_of(span *word, char a, char b) {
    const bool found = word->start < word->end && (*word->start == a || *word->start == b);
    word->start += found;
    return found;
}

number_kind classify_number(span word) {
    if (span_size(word) >= MAX_NUMBER_SIZE) {
        return NOT_A_NUMBER;
    }
    const bool comma_after = span_size(word) > 1 && word.end[-1] == ',';
    word.end -= comma_after;
    const bool has_plus = skip_one_of(&word, '+', '+');
    if (!has_plus) {
        skip_one_of(&word, '-', '-');
    }
    const span unsigned_word = word;
    const size_t whole_digits = skip_digits(&word);
    const bool odd = comma_after || whole_digits > MAX_PLAIN_DIGITS;
    if (whole_digits && span_size(word) == 0 && !odd && !has_plus) {
        return WHOLE_NUMBER;
    }
    bool valid = !whole_digits &&
                 (word_is(word, "nan") || word_is(word, "inf") || word_is(word, "infinity"));
    if (!valid) {
        const bool has_comma = skip_one_of(&word, ',', ',');
        const size_t decimals = has_comma || skip_one_of(&word, '.', '.') ? skip_digits(&word) : 0;
        valid = decimals || (whole_digits && !has_comma);
        if (skip_one_of(&word, 'e', 'E')) {
            skip_one_of(&word, '+', '-');
            valid &= skip_digits(&word) > 0;
        }
        valid &= span_size(word) == 0;
    }
    if (!valid) {
        return is_windows_nan(unsigned_word) ? ODD_NUMBER : NOT_A_NUMBER;
    }
    return odd ? ODD_NUMBER : PLAIN_NUMBER;
}

/* With up to 15 digits and no exponent, as nearly all have, one division of two exact doubles
 * gives the nearest double (Clinger, "How to read floating point numbers accurately", 1990). */
static bool read_short_number(span word, double *value) {
    const bool negative = skip_one_of(&word, '-', '-');
    int64_t digits = 0;
    int64_t divisor = 0; /* until the point */
    for (const char *at = word.start; at < word.end; at++) {
        if (*at >= '0' && *at <= '9' && at - word.start < 15) {
            digits = 10 * digits + (*at - '0');
            divisor *= 10;
        } else if (*at == '.' && divisor == 0) {
            divisor = 1;
        } else {
            return false;
        }
    }
    const double size = divisor ? (double)digits / (double)divisor : (double)digits;
    *value = negative ? -size : size;
    return true;
}

double number_value(span word) {
    double value = 0;
    if (read_short_number(word, &value)) {
        return value;
    }
    char text[MAX_NUMBER_SIZE];
    const size_t size = span_size(word) < sizeof text ? span_size(word) : 0;
    memcpy(text, word.start, size);
    text[size] = '\0';
    char *comma = memchr(text, ',', size);
    if (comma) {
        *comma = '.';
    }
    return strchr(text, '#') ? NAN : strtod(text, NULL);
}

bool buffer_append_number(byte_buffer *buffer, span word) {
    const number_kind kind = classify_number(word);
    if (kind == ODD_NUMBER) {
        buffer_print(buffer, " %.17g", number_value(word));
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
    const double weight = count == 4 ? number_value(words[3]) : 1;
    for (size_t i = 0; i < count; i++) {
        const bool as_it_is = i < 3 && weight == 1;
        if (as_it_is ? !buffer_append_number(buffer, words[i]) : !classify_number(words[i])) {
            return model_fail(error, "line %zu: \"%.*s\" is not a number",
                              line_number_at(contents, words[i].start), SPAN_SHOWN(words[i]));
        }
        if (i < 3 && !as_it_is && weight != 0) {
            buffer_print(buffer, " %.17g", number_value(words[i]) / weight);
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
