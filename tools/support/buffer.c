#include "support/buffer.h"

#include "support/number.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool buffer_reserve(byte_buffer *buffer, size_t size) {
    if (size < buffer->capacity - buffer->size) {
        return true;
    }
    const bool fits = !buffer->failed && size < SIZE_MAX / 2 - buffer->size / 2;
    const size_t capacity = buffer->size + buffer->size / 2 + size + 64;
    uint8_t *bytes = fits && capacity > buffer->size ? realloc(buffer->bytes, capacity) : NULL;
    if (!bytes) {
        return buffer_discard(buffer);
    }
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void buffer_append_integer(byte_buffer *buffer, int64_t value) {
    char digits[NUMBER_TEXT_SIZE];
    buffer_append(buffer, "-", value < 0);
    buffer_append(buffer, digits, number_write_whole((uint64_t)llabs(value), digits));
}

void buffer_print(byte_buffer *buffer, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    buffer_append_text(buffer, text);
}

bool buffer_discard(byte_buffer *buffer) {
    free(buffer->bytes);
    *buffer = (byte_buffer){.failed = true};
    return false;
}
