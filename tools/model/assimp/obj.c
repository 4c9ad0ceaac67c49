#include "model/assimp/obj.h"

#include "model/error.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

#define MAX_VERTEX_WORDS 5 /* enough to tell x y z w from x y z r g b */

static size_t skip_digits(const char **text) {
    const char *start = *text;
    while (**text >= '0' && **text <= '9') {
        (*text)++;
    }
    return (size_t)(*text - start);
}

static bool skip_one_of(const char **text, char a, char b) {
    const bool found = **text == a || **text == b;
    *text += found;
    return found;
}

/* With a decimal point or a decimal comma, and perhaps a comma after it. */
static bool is_number(const char *word) {
    skip_one_of(&word, '+', '-');
    if (text_equal_any_case(word, "nan") || text_equal_any_case(word, "inf")) {
        return true;
    }
    size_t digits = skip_digits(&word);
    digits += skip_one_of(&word, '.', ',') ? skip_digits(&word) : 0;
    if (skip_one_of(&word, 'e', 'E')) {
        skip_one_of(&word, '+', '-');
        digits = skip_digits(&word) ? digits : 0;
    }
    skip_one_of(&word, ',', ',');
    return digits && !*word;
}

/* Cuts `text` at its spaces, up to a comment. */
static size_t split_words(char *text, const char **words) {
    size_t count = 0;
    while (*text && *text != '#' && count < MAX_VERTEX_WORDS) {
        words[count++] = text;
        text += strcspn(text, " ");
        while (*text == ' ') {
            *text++ = '\0';
        }
    }
    return count;
}

static char *append(char *end, const char *text) {
    while (*text) {
        *end++ = *text++;
    }
    return end;
}

static char *append_numbers(char *end, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        end = append(append(end, words[i][0] == '.' ? " 0" : " "), words[i]);
    }
    return end;
}

/* NULL on failure. */
static char *append_vertex(char *end, char *numbers, unsigned line_number, model_error *error) {
    const char *words[MAX_VERTEX_WORDS];
    size_t count = split_words(numbers, words);
    if (count < 3) {
        model_fail(error, "line %u: a vertex needs three numbers", line_number);
        return NULL;
    }
    count = count == 4 ? 4 : 3; /* colours go unused */
    for (size_t i = 0; i < count; i++) {
        if (!is_number(words[i])) {
            model_fail(error, "line %u: \"%.40s\" is not a number", line_number, words[i]);
            return NULL;
        }
    }
    return append_numbers(append(end, "v"), words, count);
}

static char *append_line(char *end, char *line, unsigned line_number, model_error *error) {
    if (strncmp(line, "v ", 2) == 0) {
        return append_vertex(end, line + 1 + strspn(line + 1, " "), line_number, error);
    }
    if (strncmp(line, "vt ", 3) == 0 || strncmp(line, "vn ", 3) == 0) {
        const char *words[MAX_VERTEX_WORDS] = {line};
        const size_t count = split_words(line, words);
        return append_numbers(append(end, words[0]), words + 1, count - 1);
    }
    if (*line && strchr("flp", *line) && line[1] == ' ') {
        line[strcspn(line, "#")] = '\0';
    } else if (strncmp(line, "o ", 2) == 0 && strchr(line + 2, ' ')) {
        line[0] = 'g'; /* Assimp cuts an object's name at a space, but not a group's */
    }
    return append(end, line);
}

/* Ends the line at `line`, with those that a backslash joins to it. Returns the next. */
static char *cut_line(char *line, unsigned *lines_read) {
    char *end = strchr(line, '\n');
    for (++*lines_read; *line != '#' && end > line && end[-1] == '\\' && end[1]; ++*lines_read) {
        end[-1] = ' ';
        end[0] = ' ';
        end = strchr(end, '\n');
    }
    *end = '\0';
    return end + 1;
}

bool obj_repair(file_contents *contents, model_error *error) {
    char *repaired = calloc(contents->size / 2 + 1, 3); /* " ." grows to " 0." */
    if (!repaired) {
        return model_fail(error, "out of memory");
    }
    char *end = repaired;
    unsigned lines_read = 0;
    bool has_vertex = false;
    for (char *line = (char *)contents->bytes; *line;) {
        char *next = cut_line(line, &lines_read);
        has_vertex |= strncmp(line, "v ", 2) == 0;
        end = *line == '#' ? end : append_line(end, line, lines_read, error);
        if (!end) {
            free(repaired);
            return false;
        }
        *end++ = '\n';
        line = next;
    }
    free(contents->bytes);
    *contents = (file_contents){(uint8_t *)repaired, (size_t)(end - repaired)};
    return has_vertex || model_fail(error, "it holds no geometry");
}
