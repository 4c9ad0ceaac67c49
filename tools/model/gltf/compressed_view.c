#include "model/gltf/compressed_view.h"

#ifdef FASTPICK_HAS_MESHOPTIMIZER

#include <meshoptimizer.h>
#include <string.h>

/* What meshoptimizer returns for a first byte that it does not know. */
#define UNKNOWN_VERSION (-1)

/* The modes and filters that can be paired. meshoptimizer asserts what this table demands. */
typedef struct codec {
    const char *mode, *filter;
    size_t stride_step, max_stride, count_step;
    int (*decode)(void *decoded, size_t count, size_t stride, const unsigned char *bytes,
                  size_t size);
    void (*unfilter)(void *decoded, size_t count, size_t stride);
} codec;

static const codec codecs[] = {
    {"ATTRIBUTES", "NONE", 4, 256, 1, meshopt_decodeVertexBuffer, NULL},
    {"ATTRIBUTES", "OCTAHEDRAL", 4, 8, 1, meshopt_decodeVertexBuffer, meshopt_decodeFilterOct},
    {"ATTRIBUTES", "QUATERNION", 8, 8, 1, meshopt_decodeVertexBuffer, meshopt_decodeFilterQuat},
    {"ATTRIBUTES", "EXPONENTIAL", 4, 256, 1, meshopt_decodeVertexBuffer, meshopt_decodeFilterExp},
    {"TRIANGLES", "NONE", 2, 4, 3, meshopt_decodeIndexBuffer, NULL},
    {"INDICES", "NONE", 2, 4, 1, meshopt_decodeIndexSequence, NULL}};

static const codec *find_codec(gltf_document *document, const json_value *compression) {
    const char *mode = gltf_string(document, compression, "mode");
    const char *filter = gltf_string(document, compression, "filter");
    filter = *filter ? filter : "NONE";
    for (size_t i = 0; i < sizeof codecs / sizeof *codecs; i++) {
        if (strcmp(mode, codecs[i].mode) == 0 && strcmp(filter, codecs[i].filter) == 0) {
            return &codecs[i];
        }
    }
    gltf_fail(document, compression, "has mode \"%s\" with filter \"%s\", which is not supported",
              mode, filter);
    return NULL;
}

byte_span gltf_decode_view(gltf_document *document, const json_value *compression,
                           byte_span encoded) {
    const codec *chosen = find_codec(document, compression);
    const size_t count = gltf_size(document, compression, "count", 0);
    const size_t stride = gltf_size(document, compression, "byteStride", 0);
    if (!chosen || stride == 0 || stride % chosen->stride_step || stride > chosen->max_stride ||
        count % chosen->count_step) {
        gltf_fail(document, compression, "has a byteStride or a count that its mode forbids");
        return (byte_span){0};
    }
    uint8_t *bytes = gltf_keep(document, gltf_allocate(document, count, stride));
    const int status =
        bytes ? chosen->decode(bytes, count, stride, encoded.bytes, encoded.size) : 1;
    if (status != 0) {
        gltf_fail(document, compression, "%s",
                  status == UNKNOWN_VERSION ? "needs a newer meshoptimizer than this build has; "
                                              "gltfpack -cc writes the older format"
                                            : "has data that meshoptimizer cannot decode");
        return (byte_span){0};
    }
    if (chosen->unfilter) {
        chosen->unfilter(bytes, count, stride);
    }
    return (byte_span){bytes, count * stride};
}

#else

byte_span gltf_decode_view(gltf_document *document, const json_value *compression,
                           byte_span encoded) {
    (void)encoded;
    gltf_fail(document, NULL, "it needs %s, and this build has no meshoptimizer", compression->key);
    return (byte_span){0};
}

#endif
