/* A file of rays or points, as people, spreadsheets and programs write one. */
#ifndef FASTPICK_CLI_ROWS_H
#define FASTPICK_CLI_ROWS_H

#include "columns.h"

#include <stdint.h>

typedef struct row_reader row_reader;

typedef struct row {
    double numbers[RAY_WIDTH];
} row;

/* "-" is standard input. `width` is RAY_WIDTH or POINT_WIDTH. On failure, says why. */
row_reader *rows_open(const char *path, size_t width);
void rows_close(row_reader *reader);

/* Gives the rows that have arrived, and waits only if there are none. It returns 0 at the end, and
 * at a bad line once the rows before that have been given. */
size_t rows_read(row_reader *reader, row *rows, size_t capacity);

/* Whether the file was good up to here. If not, says where and why. */
bool rows_check(const row_reader *reader);

/* The share of the file that has been read, or a negative number for a pipe. */
double rows_progress(const row_reader *reader);

#endif
