/* The fields of one line of a table, and the numbers in them. */
#ifndef FASTPICK_CLI_FIELDS_H
#define FASTPICK_CLI_FIELDS_H

#include <stdbool.h>
#include <stddef.h>

#define MAX_FIELDS 256

/* Part of a line, without its quotes or the blanks around it. */
typedef struct field {
    const char *text;
    size_t length;
} field;

typedef struct separator {
    char mark;       /* ';', ',' or a tab, between two of which a field is empty; or 0 */
    bool and_blanks; /* spaces and tabs separate too */
} separator;

typedef struct field_list {
    size_t count;
    field items[MAX_FIELDS];
} field_list;

/* For a line of numbers, whose commas may be decimal ones. */
separator separator_of_numbers(const char *line);
/* For a line of names, which may have spaces in them. */
separator separator_of_names(const char *line);

/* Stops at a comment. Returns NULL, or what is wrong with the line. */
const char *fields_split(const char *line, separator between, field_list *fields);

/* Whether it is a number, or may be a mistyped one. */
bool field_is_numeric(field each);

/* Takes a decimal point or comma, which *decimal_sign then is; else that is 0. Returns NULL, or
 * words on what is wrong that can follow the field in a sentence. */
const char *field_to_number(field each, double *value, char *decimal_sign);

/* As in 1,234, where the comma may as well set off thousands. */
bool field_may_be_grouped(field each);

#endif
