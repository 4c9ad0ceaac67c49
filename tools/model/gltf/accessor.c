#include "model/gltf/accessor.h"

#include "model/gltf/buffer_view.h"

#include <string.h>

static const struct {
    size_t size;
    double largest;
} component_types[] = {{1, INT8_MAX},  {1, UINT8_MAX},  {2, INT16_MAX}, {2, UINT16_MAX},
                       {4, INT32_MAX}, {4, UINT32_MAX}, {4, 1}}; /* from GLTF_INT8 on */

static size_t element_size(const gltf_accessor *accessor) {
    return component_types[accessor->component - GLTF_INT8].size * accessor->shape;
}

static gltf_component component_of(gltf_document *document, const json_value *source) {
    const size_t type = gltf_size(document, source, "componentType", 0);
    if (!gltf_require(document, source, "componentType") || type < GLTF_INT8 || type > GLTF_FLOAT) {
        gltf_fail(document, source, "has the componentType %zu, which glTF 2.0 lacks", type);
        return GLTF_FLOAT;
    }
    return (gltf_component)type;
}

gltf_accessor gltf_accessor_layout(gltf_document *document, const json_value *source,
                                   gltf_shape shape) {
    static const char *const names[] = {[GLTF_SCALAR] = "SCALAR",
                                        [GLTF_VEC2] = "VEC2",
                                        [GLTF_VEC3] = "VEC3",
                                        [GLTF_VEC4] = "VEC4",
                                        [GLTF_MAT4] = "MAT4"};
    const char *type = gltf_string(document, source, "type");
    if (strcmp(type, names[shape]) != 0) {
        gltf_fail(document, source, "has the type \"%s\" where %s is needed", type, names[shape]);
    }
    gltf_require(document, source, "count");
    gltf_accessor accessor = {.count = gltf_size(document, source, "count", 0), .shape = shape};
    accessor.component = component_of(document, source);
    accessor.normalized = gltf_flag(document, source, "normalized");
    accessor.stride = element_size(&accessor);
    return accessor;
}

/* Points the accessor at the view and the offset that `source` gives, if its elements fit there. */
static bool attach_bytes(gltf_document *document, const json_value *source,
                         gltf_accessor *accessor) {
    const byte_span view = gltf_view_bytes(document, source);
    const size_t offset = gltf_size(document, source, "byteOffset", 0);
    const uint64_t length = accessor->count ? (uint64_t)(accessor->count - 1) * accessor->stride +
                                                  element_size(accessor)
                                            : 0;
    if (!view.bytes || offset > view.size || length > view.size - offset) {
        gltf_fail(document, source, "reaches past the end of its buffer view");
        return false;
    }
    accessor->bytes = view.bytes + offset;
    return !document->failed;
}

static bool attach_strided_bytes(gltf_document *document, const json_value *source,
                                 gltf_accessor *accessor) {
    const json_value *view = gltf_follow(document, source, "bufferView", "bufferViews");
    const size_t stride = gltf_size(document, view, "byteStride", 0);
    if (stride && stride < accessor->stride) {
        return gltf_fail(document, source, "has elements that are longer than its view's stride");
    }
    accessor->stride = stride ? stride : accessor->stride;
    return attach_bytes(document, source, accessor);
}

static void overwrite_sparse(gltf_document *document, const json_value *sparse,
                             gltf_accessor layout, uint8_t *packed) {
    const json_value *index_source = gltf_get(document, sparse, "indices", JSON_OBJECT);
    const json_value *value_source = gltf_get(document, sparse, "values", JSON_OBJECT);
    gltf_require(document, sparse, "indices");
    gltf_require(document, sparse, "values");
    gltf_require(document, sparse, "count");
    gltf_accessor values = layout;
    values.count = gltf_size(document, sparse, "count", 0);
    gltf_accessor indices = {.count = values.count, .shape = GLTF_SCALAR};
    indices.component = component_of(document, index_source);
    indices.stride = element_size(&indices);
    if (!attach_bytes(document, index_source, &indices) ||
        !attach_bytes(document, value_source, &values)) {
        return;
    }
    for (size_t i = 0; i < indices.count; i++) {
        const uint32_t index = gltf_accessor_index(&indices, i);
        if (index >= layout.count) {
            gltf_fail(document, sparse, "names an element that does not exist");
            return;
        }
        memcpy(packed + index * layout.stride, values.bytes + i * layout.stride, layout.stride);
    }
}

/* A packed copy of the elements, which are zero if there is no view, with the sparse ones put in.
 */
static uint8_t *make_dense(gltf_document *document, const json_value *source,
                           gltf_accessor layout) {
    gltf_accessor base = layout;
    if (json_member(source, "bufferView") && !attach_strided_bytes(document, source, &base)) {
        return NULL;
    }
    uint8_t *packed = gltf_keep(document, gltf_allocate(document, layout.count, layout.stride));
    for (size_t i = 0; packed && base.bytes && i < layout.count; i++) {
        memcpy(packed + i * layout.stride, base.bytes + i * base.stride, layout.stride);
    }
    const json_value *sparse = gltf_get(document, source, "sparse", JSON_OBJECT);
    if (packed && sparse) {
        overwrite_sparse(document, sparse, layout, packed);
    }
    return document->failed ? NULL : packed;
}

gltf_accessor gltf_accessor_open(gltf_document *document, const json_value *owner, const char *key,
                                 gltf_shape shape) {
    const json_value *source = gltf_follow(document, owner, key, "accessors");
    if (!source) {
        return (gltf_accessor){0};
    }
    gltf_accessor accessor = gltf_accessor_layout(document, source, shape);
    if (accessor.count > FPK_MAX_VERTICES) {
        gltf_fail(document, source, "has more than the limit of %u elements", FPK_MAX_VERTICES);
    }
    if (json_member(source, "bufferView") && !json_member(source, "sparse")) {
        attach_strided_bytes(document, source, &accessor);
    } else if (!document->failed) {
        byte_span *cached = &document->accessors[json_index(source)];
        cached->bytes = cached->bytes ? cached->bytes : make_dense(document, source, accessor);
        accessor.bytes = cached->bytes;
    }
    return document->failed ? (gltf_accessor){0} : accessor;
}

/* glTF is little-endian, like every platform that the library runs on, but files are not always
 * aligned as it demands. */
static double read_component(const uint8_t *bytes, gltf_component component) {
    union {
        int8_t int8;
        int16_t int16;
        uint16_t uint16;
        int32_t int32;
        uint32_t uint32;
        float real;
    } value;
    switch (component) {
    case GLTF_UINT8:
        return *bytes;
    case GLTF_INT8:
        memcpy(&value, bytes, 1);
        return value.int8;
    case GLTF_INT16:
    case GLTF_UINT16:
        memcpy(&value, bytes, 2);
        return component == GLTF_INT16 ? (double)value.int16 : (double)value.uint16;
    case GLTF_INT32:
    case GLTF_UINT32:
        memcpy(&value, bytes, 4);
        return component == GLTF_INT32 ? (double)value.int32 : (double)value.uint32;
    default:
        memcpy(&value, bytes, 4);
        return value.real;
    }
}

double gltf_accessor_unit(const gltf_accessor *accessor) {
    return accessor->normalized ? component_types[accessor->component - GLTF_INT8].largest : 1;
}

void gltf_accessor_read(const gltf_accessor *accessor, size_t element, double *components) {
    const uint8_t *bytes = accessor->bytes + element * accessor->stride;
    const size_t size = component_types[accessor->component - GLTF_INT8].size;
    const double unit = gltf_accessor_unit(accessor);
    for (size_t i = 0; i < accessor->shape; i++) {
        const double value = read_component(bytes + i * size, accessor->component);
        /* A signed type has one value more below zero than above, and that too stands for -1. */
        components[i] = unit == 1 ? value : (value < -unit ? -unit : value) / unit;
    }
}

fpk_vec3d gltf_accessor_vec3(const gltf_accessor *accessor, size_t element) {
    double components[GLTF_MAT4] = {0};
    gltf_accessor_read(accessor, element, components);
    return (fpk_vec3d){components[0], components[1], components[2]};
}

uint32_t gltf_accessor_index(const gltf_accessor *accessor, size_t element) {
    const double value =
        read_component(accessor->bytes + element * accessor->stride, accessor->component);
    return value >= 0 && value <= UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}
