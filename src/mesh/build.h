/* Makes and refits a mesh's tree and leaves from the caller's arrays. */
#ifndef FPK_MESH_BUILD_H
#define FPK_MESH_BUILD_H

#include "mesh/mesh.h"

typedef struct fpki_mesh_source {
    const char *positions;
    size_t stride;
    const char *indices; /* NULL: the vertices in order */
    fpk_index_type index_type;
    uint32_t vertex_count, primitive_count;
    uint32_t corners;
} fpki_mesh_source;

/* The vertex that is the n-th corner of the mesh. */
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

FPKI_INLINE f32x4 fpki_source_vertex(const fpki_mesh_source *source, uint32_t index) {
    return f32x4_load3(source->positions + index * source->stride);
}

/* Finite, and within FPK_MAX_COORDINATE. */
FPKI_INLINE bool fpki_vertex_is_usable(f32x4 vertex) {
    return f32x4_le(f32x4_abs(vertex), f32x4_splat(FPK_MAX_COORDINATE)) == 0xF;
}

/* It uses the mesh's allocator and jobs, and changes nothing but *geometry. */
fpk_status fpki_mesh_storage_build(const fpk_mesh *mesh, const fpki_mesh_source *source,
                                   fpki_mesh_storage *storage);
void fpki_mesh_storage_release(const fpk_mesh *mesh, fpki_mesh_storage *storage);
size_t fpki_mesh_storage_bytes(const fpk_mesh *mesh);

/* Writes the leaves of a new tree, whose items are in leaf order. */
void fpki_mesh_storage_pack(fpki_mesh_storage *storage, const fpki_mesh_source *source,
                            const fpki_prim_ref *prims, const fpk_jobs *jobs);

/* Rewrites the leaves and boxes. Every vertex in use must be usable. */
void fpki_mesh_storage_refit(fpki_mesh_storage *storage, const fpki_mesh_source *source,
                             const fpk_jobs *jobs);

/* Grows as the boxes grow against the primitives in them; scaling the mesh leaves it alone. */
double fpki_mesh_storage_cost(const fpki_mesh_storage *storage, uint32_t corners);

/* Sets the mesh's bounds and extent from its geometry. */
void fpki_mesh_measure(fpk_mesh *mesh);

#endif
