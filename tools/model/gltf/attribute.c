#include "model/gltf/attribute.h"

#include "model/gltf/buffer_view.h"

#define DRACO "KHR_draco_mesh_compression"

#ifdef FASTPICK_HAS_ASSIMP

#include "model/assimp/draco.h"

#include <math.h>

enum { GL_TRIANGLES = 4 };

/* Draco divides integers by their unit only if its own header calls them normalized, which
 * encoders that quantize first leave out. */
static void normalize(float *values, size_t count, double unit) {
    bool is_normalized = true;
    for (size_t i = 0; i < count; i++) {
        is_normalized &= fabsf(values[i]) < 1.5F;
    }
    for (size_t i = 0; !is_normalized && i < count; i++) {
        values[i] = (float)(values[i] / unit);
    }
}

static gltf_accessor decode_draco(gltf_document *document, const json_value *primitive,
                                  const char *name, gltf_accessor layout, gltf_accessor *indices) {
    const json_value *compression = gltf_extension(document, primitive, DRACO);
    const json_value *ids = json_member(compression, "attributes");
    const json_value *index_source = gltf_follow(document, primitive, "indices", "accessors");
    const byte_span encoded = gltf_view_bytes(document, compression);
    if (!index_source || gltf_size(document, primitive, "mode", GL_TRIANGLES) != GL_TRIANGLES) {
        gltf_fail(document, compression, "is supported only for indexed lists of triangles");
    }
    const draco_request request = {encoded.bytes,
                                   encoded.size,
                                   gltf_size(document, ids, "POSITION", 0),
                                   gltf_size(document, ids, name, 0),
                                   layout.shape,
                                   layout.count,
                                   gltf_size(document, index_source, "count", 0)};
    draco_result decoded;
    model_error error = {""};
    if (document->failed || !draco_decode(&request, &decoded, &error)) {
        gltf_fail(document, compression, "cannot be decoded: %s", error.message);
        return (gltf_accessor){0};
    }
    normalize(decoded.values, layout.count * layout.shape, gltf_accessor_unit(&layout));
    const uint8_t *index_bytes = gltf_keep(document, decoded.indices);
    if (indices) {
        *indices =
            (gltf_accessor){index_bytes, decoded.index_count, 4, GLTF_UINT32, GLTF_SCALAR, false};
    }
    const uint8_t *bytes = gltf_keep(document, decoded.values);
    return (gltf_accessor){bytes,      layout.count, sizeof(float) * layout.shape,
                           GLTF_FLOAT, layout.shape, false};
}

#else

static gltf_accessor decode_draco(gltf_document *document, const json_value *primitive,
                                  const char *name, gltf_accessor layout, gltf_accessor *indices) {
    (void)primitive, (void)name, (void)layout, (void)indices;
    gltf_fail(document, NULL, "it needs " DRACO ", and this build has no Assimp to decode it");
    return (gltf_accessor){0};
}

#endif

gltf_accessor gltf_attribute_open(gltf_document *document, const json_value *primitive,
                                  const char *name, gltf_shape shape, gltf_accessor *indices) {
    const json_value *attributes = gltf_get(document, primitive, "attributes", JSON_OBJECT);
    const json_value *source = gltf_follow(document, attributes, name, "accessors");
    const json_value *ids = json_member(gltf_extension(document, primitive, DRACO), "attributes");
    if (source && json_member(ids, name) && !json_member(source, "bufferView")) {
        const gltf_accessor layout = gltf_accessor_layout(document, source, shape);
        return decode_draco(document, primitive, name, layout, indices);
    }
    if (indices) {
        *indices = gltf_accessor_open(document, primitive, "indices", GLTF_SCALAR);
    }
    return gltf_accessor_open(document, attributes, name, shape);
}
