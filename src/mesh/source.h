/* The caller's vertex and index arrays, as a build or an update reads them. */
#ifndef FPK_MESH_SOURCE_H
#define FPK_MESH_SOURCE_H

#include "math/simd_f32.h"

#include <fastpick/mesh.h>

typedef struct fpki_mesh_source {
    const char *positions;
    size_t stride;       /* in bytes */
    const char *indices; /* NULL if the vertices are used in order */
    fpk_index_type index_type;
    uint32_t vertex_count, primitive_count;
    uint32_t corner_count; /* per primitive */
} fpki_mesh_source;

/* A stride of 0 means packed positions. */
FPKI_INLINE size_t fpki_position_stride(size_t stride) {
    return stride != 0 ? stride : sizeof(fpk_vec3);
}

FPKI_INLINE fpk_status fpki_check_positions(const void *positions, size_t stride,
                                            size_t vertex_count) {
    if ((stride != 0 && stride < sizeof(fpk_vec3)) || (positions == NULL && vertex_count > 0)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    return vertex_count > 0 && stride > PTRDIFF_MAX / vertex_count ? FPK_ERROR_TOO_LARGE : FPK_OK;
}

/* Returns entry n of the index array, or n if there is no array. */
FPKI_INLINE uint32_t fpki_source_index(const fpki_mesh_source *source, size_t n) {
    if (source->indices == NULL) {
        return (uint32_t)n;
    }
    if (source->index_type == FPK_INDEX_U16) {
        uint16_t index = 0;
        memcpy(&index, source->indices + n * sizeof index, sizeof index);
        return index;
    }
    uint32_t index = 0;
    memcpy(&index, source->indices + n * sizeof index, sizeof index);
    return index;
}

FPKI_INLINE uint32_t fpki_source_corner(const fpki_mesh_source *source, size_t primitive,
                                        size_t corner) {
    return fpki_source_index(source, primitive * source->corner_count + corner);
}

/* Returns whether the source is of triangles with 32-bit indices. A hot loop that is inlined on
 * both sides of this test loses, on the first side, its own tests of the format. */
FPKI_INLINE bool fpki_source_is_typical(const fpki_mesh_source *source) {
    return source->corner_count == 3 && source->indices != NULL &&
           source->index_type == FPK_INDEX_U32;
}

FPKI_INLINE f32x4 fpki_source_vertex(const fpki_mesh_source *source, uint32_t index) {
    return f32x4_load3(source->positions + index * source->stride);
}

/* A usable vertex is finite, and within FPK_MAX_COORDINATE. */
FPKI_INLINE bool fpki_vertex_is_usable(f32x4 vertex) {
    return f32x4_le(f32x4_abs(vertex), f32x4_splat(FPK_MAX_COORDINATE)) == 0xF;
}

#endif
