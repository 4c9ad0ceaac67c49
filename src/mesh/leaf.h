/* The layout of a mesh's leaves, which no other file knows.
 *
 * A leaf of n primitives is struct-of-arrays rows of n values, with no padding: the x, y and z of
 * each corner in turn, then the primitives' IDs. The leaves lie in the order of the builder's
 * ranges, so a leaf's reference gives both its address and its size. */
#ifndef FPK_MESH_LEAF_H
#define FPK_MESH_LEAF_H

#include "bvh/build.h"
#include "core/memory.h"
#include "math/vec3x8.h"
#include "mesh/mesh.h"

typedef struct fpki_leaf {
    const float *leaf_rows;
    uint32_t count;        /* of primitives, one per SIMD lane */
    uint32_t corner_count; /* per primitive */
} fpki_leaf;

/* Eight-wide loads of the last corner overrun into the IDs. Setting bit 30 in each stored ID makes
 * it a normal float, which avoids the stalls of subnormal arithmetic. */
#define FPKI_STORED_ID_BIT 0x40000000U

FPKI_INLINE size_t fpki_leaf_row_count(uint32_t corner_count) {
    return 3 * (size_t)corner_count + 1;
}

/* ---- The array of all leaves. */

/* The array ends in eight floats of padding, so that an eight-wide load of any row stays inside. */
FPKI_INLINE size_t fpki_leaf_array_length(const fpki_mesh_storage *storage, uint32_t corner_count) {
    return storage->count * fpki_leaf_row_count(corner_count) + FPKI_LANES;
}

FPKI_INLINE size_t fpki_leaf_array_bytes(const fpki_mesh_storage *storage, uint32_t corner_count) {
    return fpki_leaf_array_length(storage, corner_count) * sizeof(float);
}

/* Allocates leaves for storage->count primitives. Returns false if memory ran out. */
FPKI_INLINE bool fpki_leaf_array_allocate(const fpk_allocator *allocator,
                                          fpki_mesh_storage *storage, uint32_t corner_count) {
    const size_t length = fpki_leaf_array_length(storage, corner_count);
    storage->leaf_data = fpki_allocate(allocator, length, sizeof(float));
    if (storage->leaf_data != NULL) {
        memset(storage->leaf_data + length - FPKI_LANES, 0, FPKI_LANES * sizeof(float));
    }
    return storage->leaf_data != NULL;
}

FPKI_INLINE void fpki_leaf_array_release(const fpk_allocator *allocator,
                                         const fpki_mesh_storage *storage, uint32_t corner_count) {
    fpki_release(allocator, storage->leaf_data, fpki_leaf_array_length(storage, corner_count),
                 sizeof(float));
}

FPKI_INLINE size_t fpki_leaf_offset(fpki_node_ref ref, uint32_t corner_count) {
    return fpki_range_leaf_first(ref) * fpki_leaf_row_count(corner_count);
}

FPKI_INLINE fpki_leaf fpki_leaf_at(const fpki_mesh_storage *storage, uint32_t corner_count,
                                   fpki_node_ref ref) {
    return (fpki_leaf){storage->leaf_data + fpki_leaf_offset(ref, corner_count),
                       fpki_range_leaf_count(ref), corner_count};
}

FPKI_INLINE fpki_leaf fpki_mesh_leaf(const fpk_mesh *mesh, fpki_node_ref ref) {
    return fpki_leaf_at(&mesh->storage, mesh->corner_count, ref);
}

/* Returns whether a reference of unknown origin lies within the array. */
FPKI_INLINE bool fpki_leaf_is_in_array(const fpki_mesh_storage *storage, fpki_node_ref ref) {
    return fpki_range_leaf_first(ref) + fpki_range_leaf_count(ref) <= storage->count;
}

/* For a triangle mesh. The masked reference is eight times the index of the first triangle. */
FPKI_INLINE fpki_leaf_table fpki_triangle_leaf_table(const fpk_mesh *mesh) {
    return (fpki_leaf_table){mesh->storage.leaf_data, ~FPKI_LEAF_BIT & ~7U,
                             (uint32_t)(fpki_leaf_row_count(3) * sizeof(float) / 8)};
}

FPKI_INLINE fpki_leaf fpki_triangle_leaf(const fpki_leaf_table *table, fpki_node_ref ref) {
    return (fpki_leaf){(const float *)table->base + fpki_leaf_offset(ref, 3),
                       fpki_range_leaf_count(ref), 3};
}

/* ---- Reading a leaf. */

FPKI_INLINE void fpki_leaf_prefetch_all(fpki_leaf leaf) {
    fpki_prefetch_bytes(leaf.leaf_rows,
                        leaf.count * fpki_leaf_row_count(leaf.corner_count) * sizeof(float));
}

/* Returns the mask of the lanes that hold a primitive. */
FPKI_INLINE uint32_t fpki_leaf_lanes(fpki_leaf leaf) {
    return (1U << leaf.count) - 1;
}

/* Loads one coordinate of one corner of all primitives. Lanes past the count hold finite junk. */
FPKI_INLINE f32x8 fpki_leaf_coordinates(fpki_leaf leaf, size_t corner, size_t axis) {
    const float *corner_rows = leaf.leaf_rows + 3 * corner * leaf.count;
    return f32x8_load(corner_rows + axis * leaf.count);
}

FPKI_INLINE vec3x8 fpki_leaf_corners(fpki_leaf leaf, size_t corner) {
    return (vec3x8){fpki_leaf_coordinates(leaf, corner, 0), fpki_leaf_coordinates(leaf, corner, 1),
                    fpki_leaf_coordinates(leaf, corner, 2)};
}

FPKI_INLINE fpk_vec3 fpki_leaf_corner(fpki_leaf leaf, size_t lane, size_t corner) {
    const size_t count = leaf.count;
    const float *x = leaf.leaf_rows + 3 * corner * count + lane;
    return (fpk_vec3){x[0], x[count], x[2 * count]};
}

FPKI_INLINE void fpki_leaf_triangle(fpki_leaf leaf, size_t lane, fpk_vec3 corners[3]) {
    for (size_t corner = 0; corner < 3; corner++) {
        corners[corner] = fpki_leaf_corner(leaf, lane, corner);
    }
}

/* Returns one primitive's exact AABB, with no padding. */
FPKI_INLINE fpki_aabb fpki_leaf_primitive_aabb(fpki_leaf leaf, size_t lane) {
    fpki_aabb bounds = fpki_aabb_empty();
    for (size_t corner = 0; corner < leaf.corner_count; corner++) {
        const fpk_vec3 p = fpki_leaf_corner(leaf, lane, corner);
        const f32x4 point = f32x4_set(p.x, p.y, p.z, 0);
        bounds = f32x8_max(bounds, fpki_aabb_make(point, point));
    }
    return bounds;
}

/* Returns the caller's number for a primitive. */
FPKI_INLINE uint32_t fpki_leaf_primitive_id(fpki_leaf leaf, size_t lane) {
    uint32_t stored = 0;
    memcpy(&stored, leaf.leaf_rows + (size_t)3 * leaf.corner_count * leaf.count + lane,
           sizeof stored);
    return stored ^ FPKI_STORED_ID_BIT;
}

/* ---- Writing a leaf. */

typedef struct fpki_leaf_writer {
    float *rows;
    fpki_leaf leaf; /* the same leaf, for reading */
} fpki_leaf_writer;

FPKI_INLINE fpki_leaf_writer fpki_leaf_writer_at(fpki_mesh_storage *storage, uint32_t corner_count,
                                                 fpki_node_ref ref) {
    return (fpki_leaf_writer){storage->leaf_data + fpki_leaf_offset(ref, corner_count),
                              fpki_leaf_at(storage, corner_count, ref)};
}

FPKI_INLINE void fpki_leaf_set_primitive_id(fpki_leaf_writer writer, size_t lane, uint32_t id) {
    const uint32_t stored = id | FPKI_STORED_ID_BIT;
    memcpy(writer.rows + (size_t)3 * writer.leaf.corner_count * writer.leaf.count + lane, &stored,
           sizeof stored);
}

FPKI_INLINE void fpki_leaf_set_corner(fpki_leaf_writer writer, size_t lane, size_t corner,
                                      f32x4 vertex) {
    const size_t count = writer.leaf.count;
    float *x = writer.rows + 3 * corner * count + lane;
    x[0] = f32x4_x(vertex);
    x[count] = f32x4_x(F32X4_BROADCAST(vertex, 1));
    x[2 * count] = f32x4_x(F32X4_BROADCAST(vertex, 2));
}

#endif
