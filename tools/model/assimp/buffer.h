/* The bytes of a file that is being rewritten. A buffer starts zeroed. Once memory has run out it
 * takes no more, so only buffer_replace needs a check. */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_BUFFER_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_BUFFER_H

#include "model/model.h"
#include "support/file.h"
#include "support/printf_like.h"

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

/* Puts the bytes in place of `contents`, or frees them and fails if memory ran out. */
bool buffer_replace(byte_buffer *buffer, file_contents *contents, model_error *error);

/* Frees the bytes and returns false. */
bool buffer_discard(byte_buffer *buffer);

#endif
