/* The lines of a file or a pipe, in a fixed amount of memory. */
#ifndef FASTPICK_CLI_LINES_H
#define FASTPICK_CLI_LINES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define LINES_BUFFER_SIZE 262144

typedef enum line_encoding { ENCODING_BYTES, ENCODING_UTF16_LE, ENCODING_UTF16_BE } line_encoding;

/* Zero it, and set the stream. */
typedef struct line_reader {
    FILE *stream;
    uint64_t line_number; /* of the last line taken, from 1 */
    uint64_t bytes_read;
    line_encoding encoding;
    uint8_t first_byte; /* of a UTF-16 unit whose second is yet to come */
    bool after_carriage_return, ended;
    size_t start, end; /* what is yet to be taken */
    char buffer[LINES_BUFFER_SIZE + 1];
} line_reader;

/* The next line that has arrived whole, or NULL. It ended in LF, CRLF or CR, and has lost any byte
 * order mark. It may hold zeros, and may be changed until lines_fill. */
char *lines_take(line_reader *reader, size_t *length);

/* Waits for more, and takes what has come. Returns NULL, or why it cannot. */
const char *lines_fill(line_reader *reader);

#endif
