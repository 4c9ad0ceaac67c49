/* The bytes of a file that is being put together. A buffer starts zeroed. Once memory has run out
 * it takes no more, so `failed` needs one check, at the end. */
#ifndef FASTPICK_TOOLS_BUFFER_H
#define FASTPICK_TOOLS_BUFFER_H

#include "support/printf_like.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct byte_buffer {
    uint8_t *bytes;
    size_t size, capacity;
    bool failed;
} byte_buffer;

/* Makes room for that many more bytes and a zero. */
bool buffer_reserve(byte_buffer *buffer, size_t size);

static inline void buffer_append(byte_buffer *buffer, const void *bytes, size_t size) {
    if (size && (size < buffer->capacity - buffer->size || buffer_reserve(buffer, size))) {
        memcpy(buffer->bytes + buffer->size, bytes, size);
        buffer->size += size;
    }
}

static inline void buffer_append_text(byte_buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

/* Faces hold millions of these, for which buffer_print is too slow. */
void buffer_append_integer(byte_buffer *buffer, int64_t value);

/* At most 255 bytes. */
PRINTF_LIKE(2) void buffer_print(byte_buffer *buffer, const char *format, ...);

/* Frees the bytes and returns false. */
bool buffer_discard(byte_buffer *buffer);

#endif
