#include "fields.h"

#include "support/number.h"
#include "support/text.h"

#include <math.h>
#include <string.h>

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Commas are decimal ones only if blanks separate the line, and each comma is alone in its word
 * and between digits. So "0,5 1,5 2" is three numbers, and "0,0,5 0,0,-1" is six. */
separator separator_of_numbers(const char *line) {
    bool quoted = false;
    bool commas_separate = false;
    bool word_has_comma = false;
    bool has_blanks = false;
    for (const char *at = line + strspn(line, " \t"); *at && (quoted || *at != '#'); at++) {
        quoted ^= *at == '"';
        if (quoted || is_digit(*at)) {
            continue;
        }
        if (*at == ';') {
            return (separator){';', false};
        }
        if (*at == ',') {
            commas_separate |=
                word_has_comma || at == line || !is_digit(at[-1]) || !is_digit(at[1]);
            word_has_comma = true;
        } else if (is_blank(*at)) {
            has_blanks = true;
            word_has_comma = false;
        }
    }
    return (separator){commas_separate || !has_blanks ? ',' : '\0', true};
}

separator separator_of_names(const char *line) {
    for (const char *mark = ";,\t"; *mark; mark++) {
        if (strchr(line, *mark)) {
            return (separator){*mark, false};
        }
    }
    return (separator){'\0', true};
}

static const char *skip_blanks(const char *at, separator between) {
    while (is_blank(*at) && *at != between.mark) {
        at++;
    }
    return at;
}

/* `at` follows a blank. In a label, as in "Ray #1,0,0,5", the sign starts no comment. */
static bool starts_comment(const char *at, separator between) {
    return *at == '#' && (between.and_blanks || at[1] == ' ' || !strchr(at, between.mark));
}

/* Returns what follows the field, or NULL if it has no closing quote. */
static const char *take_field(const char *at, separator between, field *taken) {
    if (*at == '"') {
        const char *end = strchr(at + 1, '"');
        while (end && end[1] == '"') {
            end = strchr(end + 2, '"');
        }
        *taken = (field){at + 1, end ? (size_t)(end - at - 1) : 0};
        return end ? end + 1 : NULL;
    }
    const char *end = at;
    while (*end && *end != between.mark &&
           !(is_blank(*end) && (between.and_blanks || starts_comment(end + 1, between)))) {
        end++;
    }
    *taken = (field){at, (size_t)(end - at)};
    return end;
}

static field trim(field each) {
    while (each.length > 0 && is_blank(each.text[each.length - 1])) {
        each.length--;
    }
    while (each.length > 0 && is_blank(*each.text)) {
        each = (field){each.text + 1, each.length - 1};
    }
    return each;
}

const char *fields_split(const char *line, separator between, field_list *fields) {
    fields->count = 0;
    for (const char *at = skip_blanks(line, between); fields->count < MAX_FIELDS;) {
        field taken;
        const char *end = take_field(at, between, &taken);
        if (!end) {
            return "a quote is not closed";
        }
        fields->items[fields->count++] = trim(taken);
        at = skip_blanks(end, between);
        if (*at == '\0' || (at > end && starts_comment(at, between))) {
            return NULL;
        }
        if (*at == between.mark) {
            at = skip_blanks(at + 1, between);
        } else if (at == end || !between.and_blanks) {
            return "text follows a closing quote";
        }
    }
    return "it has more than the limit of 256 fields";
}

bool field_is_numeric(field each) {
    size_t start = 0;
    while (start < each.length && strchr("+-.([{'", each.text[start])) {
        start++;
    }
    char word[sizeof "nan"] = {0};
    memcpy(word, each.text + start, each.length - start == 3 ? 3 : 0);
    return (start < each.length && is_digit(each.text[start])) ||
           text_equal_any_case(word, "nan") || text_equal_any_case(word, "inf");
}

const char *field_to_number(field each, double *value, char *decimal_sign) {
    if (number_read(each.text, each.length, value, decimal_sign)) {
        return isfinite((float)*value) ? NULL : "is too large for a float";
    }
    if (each.length == 0 || each.length > NUMBER_MAX_LENGTH) {
        return each.length ? "is too long for a number" : "is empty";
    }
    size_t sign_count = 0;
    for (size_t i = 0; i < each.length; i++) {
        sign_count += each.text[i] == '.' || each.text[i] == ',';
    }
    return sign_count > 1
               ? "is not a number: it may have one decimal sign, and no thousands separators"
               : "is not a number";
}

bool field_may_be_grouped(field each) {
    const char *digits = each.text + (*each.text == '-' || *each.text == '+');
    const size_t before = strspn(digits, "0123456789");
    return *digits != '0' && before >= 1 && before <= 3 && digits[before] == ',' &&
           digits + before + 4 == each.text + each.length &&
           strspn(digits + before + 1, "0123456789") == 3;
}
