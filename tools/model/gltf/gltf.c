#include "model/gltf/gltf.h"

#include "model/encoding.h"
#include "model/error.h"
#include "model/gltf/extensions.h"
#include "model/gltf/scene.h"

#include <stdlib.h>
#include <string.h>

#define GLB_MAGIC "glTF\2\0\0" /* with its final zero: the name and version 2 */

/* In bytes. A chunk's header is its size and its type. */
enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

typedef struct gltf_parts {
    char *json;
    size_t json_size;
    byte_span binary_chunk;
} gltf_parts;

static bool is_glb(const uint8_t *bytes, size_t size) {
    return size >= sizeof GLB_MAGIC && memcmp(bytes, GLB_MAGIC, sizeof GLB_MAGIC) == 0;
}

static bool is_json(const uint8_t *text) {
    return text[strspn((const char *)text, " \t\r\n")] == '{';
}

static bool has_gltf_extension(const char *path) {
    return file_has_extension(path, ".gltf") || file_has_extension(path, ".glb");
}

/* Spares reading all of a file that is plainly something else. */
static bool may_be_gltf(const char *path) {
    uint8_t start[64] = {0};
    FILE *file = file_open(path, "rb");
    const size_t size = file ? fread(start, 1, sizeof start - 1, file) : 0;
    if (file) {
        fclose(file);
    }
    return has_gltf_extension(path) || is_glb(start, size) || is_json(start);
}

static bool chunk_starts_at(const file_contents *file, uint64_t offset, const char *type) {
    return offset + CHUNK_HEADER_SIZE <= file->size &&
           memcmp(file->bytes + offset + 4, type, 4) == 0;
}

/* As much of the chunk as the file has. */
static byte_span chunk_at(const file_contents *file, size_t offset) {
    uint32_t size = 0;
    memcpy(&size, file->bytes + offset, sizeof size);
    const size_t available = file->size - offset - CHUNK_HEADER_SIZE;
    return (byte_span){file->bytes + offset + CHUNK_HEADER_SIZE,
                       size < available ? size : available};
}

/* Chunks should be padded to 4 bytes. Some exporters leave the padding out of the JSON's size, and
 * some out of the file. */
static bool split_glb(const file_contents *file, gltf_parts *parts, model_error *error) {
    if (!chunk_starts_at(file, GLB_HEADER_SIZE, "JSON")) {
        return model_fail(error, file->size < GLB_HEADER_SIZE + CHUNK_HEADER_SIZE
                                     ? "it is cut short: its GLB header has no end"
                                     : "its first chunk is not JSON, as a GLB's must be");
    }
    parts->json = (char *)file->bytes + GLB_HEADER_SIZE + CHUNK_HEADER_SIZE;
    parts->json_size = chunk_at(file, GLB_HEADER_SIZE).size;
    const size_t json_end = GLB_HEADER_SIZE + CHUNK_HEADER_SIZE + parts->json_size;
    for (size_t padding = 0; padding < 4 && !parts->binary_chunk.bytes; padding++) {
        if (chunk_starts_at(file, (uint64_t)json_end + padding, "BIN")) {
            parts->binary_chunk = chunk_at(file, json_end + padding);
        }
    }
    if (file->size - json_end < CHUNK_HEADER_SIZE) { /* so that a buffer is found to be cut short */
        parts->binary_chunk = (byte_span){file->bytes + json_end, 0};
    }
    if (parts->json_size >= 3 && memcmp(parts->json, "\xEF\xBB\xBF", 3) == 0) {
        memset(parts->json, ' ', 3); /* a byte order mark */
    }
    return true;
}

/* 0 if it has none. Some exporters write a number for the string. */
static double version_of(const json_value *root) {
    const json_value *version = json_member(json_member(root, "asset"), "version");
    if (version && version->type == JSON_STRING) {
        return strtod(version->string, NULL);
    }
    return version && version->type == JSON_NUMBER ? version->number : 0;
}

static gltf_outcome read_document(model_builder *builder, const json_value *root,
                                  byte_span binary_chunk) {
    const double version = version_of(root);
    const json_value *meshes = json_member(root, "meshes");
    if (version < 2 && !(meshes && meshes->type == JSON_ARRAY && json_member(root, "accessors"))) {
        return GLTF_OTHER_FORMAT; /* glTF 1 has objects where glTF 2 has arrays */
    }
    gltf_document document = {.builder = builder, .root = root, .binary_chunk = binary_chunk};
    if (version >= 3) {
        gltf_fail(&document, NULL, "it is glTF %g, and only versions 1 and 2 are known", version);
    }
    if (gltf_document_open(&document) && gltf_check_extensions(&document)) {
        gltf_add_scene(&document);
    }
    gltf_document_close(&document);
    return document.failed ? GLTF_FAILED : GLTF_READ;
}

static gltf_outcome read_contents(model_builder *builder, file_contents *file) {
    const bool binary = is_glb(file->bytes, file->size);
    gltf_parts parts = {0};
    if (binary ? !split_glb(file, &parts, builder->error) : !make_utf8(file, builder->error)) {
        return GLTF_FAILED;
    }
    if (!binary) {
        if (!is_json(file->bytes)) {
            return GLTF_OTHER_FORMAT;
        }
        parts = (gltf_parts){.json = (char *)file->bytes, .json_size = file->size};
    }
    json_value *root = json_parse(parts.json, parts.json_size, builder->error);
    if (!root) { /* a binary STL too may start with a brace */
        return binary || has_gltf_extension(builder->path) ? GLTF_FAILED : GLTF_OTHER_FORMAT;
    }
    const gltf_outcome outcome = read_document(builder, root, parts.binary_chunk);
    free(root);
    return outcome;
}

gltf_outcome gltf_read(model_builder *builder) {
    if (!may_be_gltf(builder->path)) {
        return GLTF_OTHER_FORMAT;
    }
    file_contents file = {0};
    const char *problem = file_read(builder->path, &file);
    if (problem) {
        model_fail(builder->error, "%s", problem);
        return GLTF_FAILED;
    }
    const gltf_outcome outcome = read_contents(builder, &file);
    free(file.bytes);
    return outcome;
}
