#include "model/assimp/replace.h"

#include "model/error.h"

#include <stdlib.h>

bool buffer_replace(byte_buffer *buffer, file_contents *contents, model_error *error) {
    if (!buffer_reserve(buffer, 0)) {
        return model_fail(error, "out of memory");
    }
    buffer->bytes[buffer->size] = '\0';
    free(contents->bytes);
    *contents = (file_contents){buffer->bytes, buffer->size};
    *buffer = (byte_buffer){0};
    return true;
}
