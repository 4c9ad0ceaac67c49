#include "model/gltf/document.h"

#include "model/error.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct gltf_kept {
    gltf_kept *next;
    void *memory;
};

bool gltf_document_open(gltf_document *document) {
    document->kept = gltf_allocate(document, 1, sizeof *document->kept);
    if (!document->kept) {
        return false;
    }
    document->buffers = gltf_table(document, "buffers", sizeof(byte_span));
    document->buffer_views = gltf_table(document, "bufferViews", sizeof(byte_span));
    document->accessors = gltf_table(document, "accessors", sizeof(byte_span));
    document->image_textures = gltf_table(document, "images", sizeof(uint32_t));
    return !document->failed;
}

void gltf_document_close(gltf_document *document) {
    while (document->kept) {
        gltf_kept *gone = document->kept;
        document->kept = gone->next;
        free(gone->memory);
        free(gone);
    }
}

bool gltf_fail(gltf_document *document, const json_value *subject, const char *format, ...) {
    if (document->failed) {
        return false;
    }
    document->failed = true;
    char path[160] = "";
    if (subject) {
        json_append_path(subject, path, sizeof path);
    }
    model_error reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.message, sizeof reason.message, format, arguments);
    va_end(arguments);
    return model_fail(document->builder->error, "%s%s%s", path, *path ? " " : "", reason.message);
}

void *gltf_allocate(gltf_document *document, size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        gltf_fail(document, NULL, "out of memory");
    }
    return memory;
}

void *gltf_keep(gltf_document *document, void *memory) {
    gltf_kept *added = memory ? gltf_allocate(document, 1, sizeof *added) : NULL;
    if (!added) {
        free(memory);
        return NULL;
    }
    *added = (gltf_kept){document->kept->next, memory};
    document->kept->next = added;
    return memory;
}

void *gltf_table(gltf_document *document, const char *array_name, size_t item_size) {
    const uint32_t count = json_count(gltf_get(document, document->root, array_name, JSON_ARRAY));
    return gltf_keep(document, gltf_allocate(document, count, item_size));
}

static const json_value *expect(gltf_document *document, const json_value *value, json_type type) {
    static const char *const names[] = {
        [JSON_NULL] = "null",       [JSON_BOOLEAN] = "true or false", [JSON_NUMBER] = "a number",
        [JSON_STRING] = "a string", [JSON_ARRAY] = "an array",        [JSON_OBJECT] = "an object"};
    if (value && value->type != type) {
        gltf_fail(document, value, "must be %s", names[type]);
        return NULL;
    }
    return value;
}

const json_value *gltf_get(gltf_document *document, const json_value *object, const char *key,
                           json_type type) {
    return expect(document, json_member(expect(document, object, JSON_OBJECT), key), type);
}

bool gltf_require(gltf_document *document, const json_value *object, const char *key) {
    return json_member(object, key) || gltf_fail(document, object, "has no \"%s\"", key);
}

const json_value *gltf_extension(gltf_document *document, const json_value *object,
                                 const char *name) {
    return gltf_get(document, json_member(object, "extensions"), name, JSON_OBJECT);
}

const char *gltf_string(gltf_document *document, const json_value *object, const char *key) {
    const json_value *value = gltf_get(document, object, key, JSON_STRING);
    return value ? value->string : "";
}

const char *gltf_name(const json_value *object) {
    const json_value *name = json_member(object, "name");
    return name && name->type == JSON_STRING ? name->string : "";
}

bool gltf_flag(gltf_document *document, const json_value *object, const char *key) {
    const json_value *value = json_member(object, key);
    if (value && value->type != JSON_NUMBER) {
        value = expect(document, value, JSON_BOOLEAN);
    }
    return value && value->number != 0;
}

double gltf_number(gltf_document *document, const json_value *object, const char *key,
                   double fallback) {
    const json_value *value = gltf_get(document, object, key, JSON_NUMBER);
    return value ? value->number : fallback;
}

static bool is_size(gltf_document *document, const json_value *value) {
    const bool in_range =
        value->type == JSON_NUMBER && value->number >= 0 && value->number <= UINT32_MAX;
    return (in_range && value->number == floor(value->number)) ||
           gltf_fail(document, value, "must be a whole number from 0 to %u", UINT32_MAX);
}

size_t gltf_size(gltf_document *document, const json_value *object, const char *key,
                 size_t fallback) {
    const json_value *value = gltf_get(document, object, key, JSON_NUMBER);
    return value && is_size(document, value) ? (size_t)value->number : fallback;
}

bool gltf_numbers(gltf_document *document, const json_value *object, const char *key, size_t count,
                  double *numbers) {
    const json_value *array = gltf_get(document, object, key, JSON_ARRAY);
    if (json_count(array) == 0) {
        return false;
    }
    if (array->count != count) {
        return gltf_fail(document, array, "must have %zu numbers, not %u", count,
                         (unsigned)array->count);
    }
    for (size_t i = 0; i < count; i++) {
        numbers[i] = expect(document, &array->items[i], JSON_NUMBER) ? array->items[i].number : 0;
    }
    return true;
}

const json_value *gltf_resolve(gltf_document *document, const json_value *index,
                               const char *array_name) {
    if (!index || !is_size(document, index)) {
        return NULL;
    }
    const json_value *array = gltf_get(document, document->root, array_name, JSON_ARRAY);
    if (!array || index->number >= array->count) {
        gltf_fail(document, index, "names %s[%.0f], which does not exist", array_name,
                  index->number);
        return NULL;
    }
    return expect(document, &array->items[(size_t)index->number], JSON_OBJECT);
}

const json_value *gltf_follow(gltf_document *document, const json_value *object, const char *key,
                              const char *array_name) {
    return gltf_resolve(document, gltf_get(document, object, key, JSON_NUMBER), array_name);
}
