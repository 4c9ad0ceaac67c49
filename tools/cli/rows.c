#include "rows.h"

#include "lines.h"
#include "support/file.h"
#include "support/printf_like.h"
#include "terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define SHOWN_FIELD_LENGTH 40

typedef enum header_kind {
    HEADER_NONE,
    HEADER_COMMENT,
    HEADER_UNKNOWN, /* as many names as numbers, which say nothing of their order */
    HEADER_KNOWN
} header_kind;

struct row_reader {
    const char *name;
    size_t file_size; /* 0 for a pipe */
    size_t width;
    column_map columns;
    header_kind header;
    separator header_separator;
    bool warned_of_comment;
    bool in_body;        /* past the titles and the header */
    uint64_t title_line; /* the first line of text that no header has followed yet, or 0 */
    char decimal_sign;   /* 0 until a number has one */
    uint64_t bad_line;   /* or 0 */
    char problem[256];
    field_list fields;
    line_reader lines;
};

row_reader *rows_open(const char *path, size_t width) {
    const bool is_standard_input = strcmp(path, "-") == 0;
    row_reader *reader = calloc(1, sizeof *reader);
    FILE *stream = !reader || is_standard_input ? stdin : file_open(path, "rb");
    if (!reader || !stream) {
        complain("cannot read %s: %s", path, strerror(errno));
        free(reader);
        return NULL;
    }
    if (!is_standard_input) {
        (void)file_size(path, &reader->file_size);
    }
    reader->name = is_standard_input ? "standard input" : path;
    reader->width = width;
    reader->columns = columns_in_order(0, width);
    reader->lines.stream = stream;
    return reader;
}

void rows_close(row_reader *reader) {
    if (reader && reader->lines.stream != stdin) {
        fclose(reader->lines.stream);
    }
    free(reader);
}

PRINTF_LIKE(2) static bool refuse_line(row_reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->problem, sizeof reader->problem, format, arguments);
    va_end(arguments);
    reader->bad_line = reader->lines.line_number;
    return false;
}

static bool refuse_field(row_reader *reader, size_t index, const char *problem) {
    const field each = reader->fields.items[index];
    const int shown = each.length < SHOWN_FIELD_LENGTH ? (int)each.length : SHOWN_FIELD_LENGTH;
    return refuse_line(reader, "field %u, \"%.*s\", %s", (unsigned)index + 1, shown, each.text,
                       problem);
}

static const char *usual_columns(const row_reader *reader) {
    return reader->width == RAY_WIDTH ? "x,y,z,dx,dy,dz" : "x,y,z";
}

static void drop_empty_fields_past(field_list *fields, size_t count) {
    while (fields->count > count && fields->items[fields->count - 1].length == 0) {
        fields->count--;
    }
}

/* A spreadsheet saves a cell's error as #N/A, #REF! or #NAME?, and such a row must not vanish. */
static bool is_comment(const char *line) {
    if (*line != '#') {
        return false;
    }
    const size_t length = strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    const bool is_cell_error = (length > 0 && strspn(line + 1 + length, "!?") > 0) ||
                               strncmp(line, "#N/", 3) == 0 || strncmp(line, "#NV", 3) == 0;
    return !is_cell_error;
}

static bool split_names(row_reader *reader, const char *line, separator between) {
    const bool good = fields_split(line, between, &reader->fields) == NULL;
    drop_empty_fields_past(&reader->fields, 0);
    return good;
}

/* numpy writes the header as a comment. People put words before it, as in "# columns: x, y, z". */
static void read_comment(row_reader *reader, const char *comment) {
    const char *colon = strchr(comment, ':');
    const separator between = separator_of_names(comment);
    const separator between_words = {between.mark, true};
    const char *starts[] = {colon ? colon + 1 : comment, comment};
    for (size_t i = 0; i < 4; i++) {
        if (split_names(reader, starts[i % 2], i < 2 ? between : between_words) &&
            columns_find(&reader->fields, reader->width, &reader->columns)) {
            reader->header = HEADER_COMMENT;
            reader->header_separator = between;
            return;
        }
    }
}

/* 1 if the first name is empty, as pandas and R leave it over their column of row numbers. */
static size_t index_column_count(const field_list *names) {
    return names->count > 0 && names->items[0].length == 0;
}

/* pandas calls columns that have no names 0, 1, 2 and so on. */
static bool has_numbers_for_names(const row_reader *reader) {
    const size_t first = index_column_count(&reader->fields);
    bool matches = reader->fields.count == first + reader->width;
    for (size_t i = 0; matches && i < reader->width; i++) {
        const field each = reader->fields.items[first + i];
        matches = each.length == 1 && *each.text == (char)('0' + i);
    }
    return matches;
}

/* Returns whether the line is a header. */
static bool read_header(row_reader *reader, const char *line) {
    const separator between = separator_of_names(line);
    if (!split_names(reader, line, between)) {
        return false;
    }
    const size_t first = index_column_count(&reader->fields);
    if (columns_find(&reader->fields, reader->width, &reader->columns)) {
        reader->header = HEADER_KNOWN;
    } else if (reader->header == HEADER_NONE && reader->fields.count == first + reader->width &&
               !columns_are_out_of_order(&reader->fields.items[first], reader->width)) {
        reader->columns = columns_in_order(first, reader->width);
        reader->header = HEADER_UNKNOWN;
    } else {
        return false;
    }
    reader->header_separator = between;
    reader->title_line = 0;
    return true;
}

/* Takes a title or the header, and returns false for a row. A header has no number in it, so a row
 * with a typo never passes for one; a title is accepted only once a header follows. */
static bool read_preamble(row_reader *reader, const char *line) {
    const field_list *fields = &reader->fields;
    if (!split_names(reader, line, separator_of_numbers(line)) || fields->count == 0) {
        return false;
    }
    size_t numeric_count = 0;
    for (size_t i = 0; i < fields->count; i++) {
        numeric_count += field_is_numeric(fields->items[i]);
    }
    const bool is_title = 2 * numeric_count <= fields->count && !field_is_numeric(fields->items[0]);
    const bool is_numbered = has_numbers_for_names(reader);
    if (is_numbered && index_column_count(fields) == 0) {
        complain("warning: %s: %s is read as a row, though pandas writes it as a header",
                 reader->name, line);
    } else if ((numeric_count == 0 || is_numbered) && read_header(reader, line)) {
        return true;
    }
    if (is_title && reader->title_line == 0) {
        reader->title_line = reader->lines.line_number;
    }
    return is_title;
}

static bool check_no_title_is_left(row_reader *reader) {
    if (reader->title_line == 0) {
        return true;
    }
    refuse_line(reader,
                "it is neither numbers, nor a header that names the columns %s, nor a # comment",
                usual_columns(reader));
    reader->bad_line = reader->title_line;
    return false;
}

/* Columns that are not read may be empty or hold spaces, so only the header's mark parts them. */
static bool split_row(row_reader *reader, const char *line) {
    const char mark = reader->header_separator.mark;
    const bool as_header =
        reader->columns.field_count > reader->width && mark && strchr(line, mark);
    const char *problem = fields_split(
        line, as_header ? reader->header_separator : separator_of_numbers(line), &reader->fields);
    drop_empty_fields_past(&reader->fields, reader->columns.field_count);
    return !problem || refuse_line(reader, "%s", problem);
}

/* The first row shows whether a comment's other words are columns, or prose around the names. */
static bool settle_comment_header(row_reader *reader, const char *line) {
    const bool is_prose = split_names(reader, line, separator_of_numbers(line)) &&
                          reader->fields.count == reader->width;
    return !is_prose || columns_close_up(&reader->columns, reader->width) ||
           refuse_line(reader,
                       "a comment above names the columns in another order than %s; "
                       "add a header that says which is right",
                       usual_columns(reader));
}

static bool begin_body(row_reader *reader, const char *line) {
    reader->in_body = true;
    if (!check_no_title_is_left(reader)) {
        return false;
    }
    if (reader->header == HEADER_UNKNOWN) {
        complain("warning: %s: the header's names are not known, so its columns are read as %s",
                 reader->name, usual_columns(reader));
    }
    return reader->header != HEADER_COMMENT || settle_comment_header(reader, line);
}

static bool read_numbers(row_reader *reader, row *taken) {
    const field *doubtful = NULL;
    for (size_t i = 0; i < reader->width; i++) {
        const size_t index = reader->columns.field_of[i];
        const field *each = &reader->fields.items[index];
        char sign = '\0';
        const char *problem = field_to_number(*each, &taken->numbers[i], &sign);
        if (problem) {
            return refuse_field(reader, index, problem);
        }
        if (sign && reader->decimal_sign && sign != reader->decimal_sign) {
            return refuse_field(reader, index, "has another decimal sign than the numbers before");
        }
        if (sign == ',' && field_may_be_grouped(*each)) {
            doubtful = each;
        } else if (sign) {
            reader->decimal_sign = sign;
        }
    }
    /* Semicolons are the separator where the comma is the decimal sign. */
    if (doubtful && !reader->decimal_sign && strchr(reader->fields.items[0].text, ';')) {
        reader->decimal_sign = ',';
    }
    return !doubtful || reader->decimal_sign == ',' ||
           refuse_field(reader, (size_t)(doubtful - reader->fields.items),
                        "may have a decimal comma or a thousands separator; write decimal points, "
                        "or separate the fields with semicolons");
}

static bool read_row(row_reader *reader, const char *line, row *taken) {
    if (!split_row(reader, line)) {
        return false;
    }
    const unsigned count = (unsigned)reader->fields.count;
    if (count != reader->columns.field_count) {
        return refuse_line(reader, "it has %u field%s, not the %u of %s", count,
                           count == 1 ? "" : "s", (unsigned)reader->columns.field_count,
                           reader->header == HEADER_NONE ? usual_columns(reader) : "the header");
    }
    if (!read_numbers(reader, taken)) {
        return false;
    }
    const double *direction = &taken->numbers[POINT_WIDTH];
    return reader->width == POINT_WIDTH || (float)direction[0] != 0 || (float)direction[1] != 0 ||
           (float)direction[2] != 0 || refuse_line(reader, "the direction is zero");
}

/* In a first column of labels, "#12" may be a label or a row that was commented out. */
static void warn_of_label_as_comment(row_reader *reader, const char *line) {
    if (reader->header == HEADER_KNOWN && !reader->warned_of_comment &&
        reader->columns.field_count > reader->width && !strchr(" \t", line[1]) &&
        fields_split(line, reader->header_separator, &reader->fields) == NULL &&
        reader->fields.count == reader->columns.field_count) {
        reader->warned_of_comment = true;
        complain("warning: %s, line %" PRIu64 ": rows that start with # are skipped as comments; "
                 "put such a label in quotes",
                 reader->name, reader->lines.line_number);
    }
}

/* Returns whether the line gave a row. */
static bool read_line(row_reader *reader, const char *line, size_t length, row *taken) {
    if (strlen(line) != length) {
        return refuse_line(reader, "it holds a zero byte, so the file is not text");
    }
    if (line[strspn(line, " \t,;\"")] == '\0') {
        return false;
    }
    const bool before_header = !reader->in_body && reader->header != HEADER_KNOWN;
    const char *start = line + strspn(line, " \t");
    if (is_comment(start)) {
        if (before_header) {
            read_comment(reader, start + 1);
        }
        warn_of_label_as_comment(reader, start);
        return false;
    }
    if (before_header && read_preamble(reader, line)) {
        return false;
    }
    return (reader->in_body || begin_body(reader, line)) && read_row(reader, line, taken);
}

size_t rows_read(row_reader *reader, row *rows, size_t capacity) {
    size_t count = 0;
    while (count < capacity && reader->bad_line == 0) {
        size_t length = 0;
        const char *line = lines_take(&reader->lines, &length);
        if (line) {
            count += read_line(reader, line, length, &rows[count]);
        } else if (count > 0 || reader->lines.ended) {
            (void)check_no_title_is_left(reader);
            break;
        } else {
            const char *problem = lines_fill(&reader->lines);
            if (problem) {
                reader->lines.line_number++;
                refuse_line(reader, "%s", problem);
            }
        }
    }
    return count;
}

bool rows_check(const row_reader *reader) {
    return reader->bad_line == 0 ||
           complain("%s, line %" PRIu64 ": %s", reader->name, reader->bad_line, reader->problem);
}

double rows_progress(const row_reader *reader) {
    return reader->file_size ? (double)reader->lines.bytes_read / (double)reader->file_size : -1;
}
