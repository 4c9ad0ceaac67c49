#include "model/gltf/buffer_view.h"

#include "model/gltf/compressed_view.h"
#include "model/gltf/uri.h"

static byte_span buffer_bytes(gltf_document *document, const json_value *buffer) {
    const char *uri = gltf_string(document, buffer, "uri");
    if (!*uri) {
        if (json_index(buffer) != 0 || !document->binary_chunk.bytes) {
            gltf_fail(document, buffer, "has no \"uri\", and no binary chunk of a GLB");
        }
        return document->failed ? (byte_span){0} : document->binary_chunk;
    }
    byte_span *cached = &document->buffers[json_index(buffer)];
    if (!cached->bytes) {
        file_contents contents = {0};
        const char *problem = uri_read(document->builder->path, uri, &contents);
        if (problem) {
            gltf_fail(document, buffer, "(%.*s): %s", uri_is_data(uri) ? 4 : 256, uri, problem);
            return (byte_span){0};
        }
        *cached = (byte_span){gltf_keep(document, contents.bytes), contents.size};
    }
    return *cached;
}

/* A view and its meshopt extension both give a range of a buffer, by the same keys. */
static byte_span range_bytes(gltf_document *document, const json_value *range) {
    const json_value *buffer = gltf_follow(document, range, "buffer", "buffers");
    const size_t offset = gltf_size(document, range, "byteOffset", 0);
    const size_t length = gltf_size(document, range, "byteLength", 0);
    if (!gltf_require(document, range, "buffer") || !gltf_require(document, range, "byteLength") ||
        !buffer) {
        return (byte_span){0};
    }
    const byte_span all = buffer_bytes(document, buffer);
    if (all.bytes && offset <= all.size && length <= all.size - offset) {
        return (byte_span){all.bytes + offset, length};
    }
    const size_t promised = gltf_size(document, buffer, "byteLength", 0);
    if (all.size < promised) {
        gltf_fail(document, buffer, "is cut short: it has %zu of its %zu bytes", all.size,
                  promised);
    }
    gltf_fail(document, range, "reaches past the end of its buffer");
    return (byte_span){0};
}

static byte_span decode(gltf_document *document, const json_value *compression) {
    const byte_span encoded = range_bytes(document, compression);
    return encoded.bytes ? gltf_decode_view(document, compression, encoded) : encoded;
}

/* A file may also hold the bytes as they are, for readers that cannot decode them. */
static byte_span decode_or_fall_back(gltf_document *document, const json_value *view,
                                     const json_value *compression) {
    if (!json_member(gltf_follow(document, view, "buffer", "buffers"), "uri")) {
        return decode(document, compression);
    }
    gltf_document attempt = *document;
    const byte_span decoded = decode(&attempt, compression);
    return decoded.bytes ? decoded : range_bytes(document, view);
}

byte_span gltf_view_bytes(gltf_document *document, const json_value *owner) {
    const json_value *view = gltf_follow(document, owner, "bufferView", "bufferViews");
    if (!gltf_require(document, owner, "bufferView") || !view) {
        return (byte_span){0};
    }
    const json_value *compression = gltf_extension(document, view, "EXT_meshopt_compression");
    if (!compression) {
        compression = gltf_extension(document, view, "KHR_meshopt_compression");
    }
    byte_span *cached = &document->buffer_views[json_index(view)];
    if (!cached->bytes) {
        *cached = compression ? decode_or_fall_back(document, view, compression)
                              : range_bytes(document, view);
    }
    return *cached;
}
