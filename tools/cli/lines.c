#include "lines.h"

#include "support/file.h"

#include <string.h>

static size_t length_of_line(const char *line, size_t available) {
    size_t length = strcspn(line, "\r\n");
    while (length < available && line[length] == '\0') {
        length += 1 + strcspn(line + length + 1, "\r\n");
    }
    return length;
}

char *lines_take(line_reader *reader, size_t *length) {
    if (reader->after_carriage_return && reader->start < reader->end) {
        reader->after_carriage_return = false;
        reader->start += reader->buffer[reader->start] == '\n';
    }
    char *line = reader->buffer + reader->start;
    const size_t available = reader->end - reader->start;
    *length = length_of_line(line, available);
    const bool has_ending = *length < available;
    if (available == 0 || !(has_ending || reader->ended)) {
        return NULL;
    }
    reader->after_carriage_return = line[*length] == '\r';
    reader->start += *length + has_ending;
    reader->line_number++;
    line[*length] = '\0';
    const size_t mark = strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *length -= mark;
    return line + mark;
}

/* PowerShell's ">" and Excel's "Unicode text" write UTF-16. Numbers need only its ASCII, so any
 * other character becomes a question mark. Returns how many bytes are left. */
static size_t narrow_utf16(line_reader *reader, char *bytes, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const unsigned first = reader->first_byte;
        const unsigned second = (uint8_t)bytes[i];
        const unsigned unit =
            reader->encoding == ENCODING_UTF16_LE ? second << 8U | first : first << 8U | second;
        reader->first_byte = (uint8_t)second;
        if ((reader->bytes_read + i) % 2 == 1 && unit != 0xFEFF) {
            bytes[kept++] = (char)(unit < 0x80 ? unit : '?');
        }
    }
    return kept;
}

const char *lines_fill(line_reader *reader) {
    reader->end -= reader->start;
    memmove(reader->buffer, reader->buffer + reader->start, reader->end);
    reader->start = 0;
    if (reader->end == LINES_BUFFER_SIZE) {
        return "the line is longer than the limit of 256 KiB";
    }
    char *added = reader->buffer + reader->end;
    size_t count = 0;
    const char *problem =
        file_read_available(reader->stream, added, LINES_BUFFER_SIZE - reader->end, &count);
    if (reader->bytes_read == 0 && count > 0 && (uint8_t)*added >= 0xFE) { /* never in UTF-8 */
        reader->encoding = (uint8_t)*added == 0xFF ? ENCODING_UTF16_LE : ENCODING_UTF16_BE;
    }
    reader->end += reader->encoding == ENCODING_BYTES ? count : narrow_utf16(reader, added, count);
    reader->buffer[reader->end] = '\0';
    reader->bytes_read += count;
    reader->ended = count == 0;
    return problem;
}
