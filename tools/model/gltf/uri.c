#include "model/gltf/uri.h"

#include "model/locate.h"

#include <stdlib.h>
#include <string.h>

/* RFC 4648, with either alphabet. Padding is optional, and line breaks are passed over. */
static const char *decode_base64(const char *text, file_contents *contents) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t value_plus_1[256] = {['-'] = 63, ['_'] = 64};
    for (uint8_t i = 0; i < 64; i++) {
        value_plus_1[(uint8_t)digits[i]] = (uint8_t)(i + 1);
    }
    uint8_t *bytes = calloc(strlen(text) / 4 + 1, 3);
    if (!bytes) {
        return "out of memory";
    }
    size_t size = 0;
    for (uint32_t bits = 0, bit_count = 0; *text && *text != '='; text++) {
        const uint32_t value = value_plus_1[(uint8_t)*text];
        if (value) {
            bits = bits << 6U | (value - 1);
            bit_count += 6;
        } else if (!strchr(" \r\n", *text)) {
            free(bytes);
            return "its data is not base64";
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    *contents = (file_contents){bytes, size};
    return NULL;
}

/* With the model's folder in front, a URI is never looked for in the working directory. */
static char *locate_beside(const char *model_path, const char *uri) {
    const int folder_length = (int)(file_name(model_path) - model_path);
    const size_t size = (size_t)folder_length + strlen(uri) + 1;
    char *joined = malloc(size);
    if (!joined) {
        return NULL;
    }
    snprintf(joined, size, "%.*s%s", folder_length, model_path, uri);
    char *path = locate_file(model_path, joined);
    free(joined);
    return path;
}

bool uri_is_data(const char *uri) {
    return strncmp(uri, "data:", 5) == 0;
}

const char *uri_read(const char *model_path, const char *uri, file_contents *contents) {
    if (uri_is_data(uri)) {
        const char *data = strstr(uri, ";base64,");
        return data ? decode_base64(data + strlen(";base64,"), contents) : "its data is not base64";
    }
    char *path = locate_beside(model_path, uri);
    if (!path) {
        return strncmp(uri, "http", 4) == 0 && strstr(uri, "://")
                   ? "it is a web address; save the file beside the model"
                   : "there is no such file";
    }
    const char *problem = file_read(path, contents);
    free(path);
    return problem;
}
