/* The vertices that have decided a region test, kept for the mesh's other instances. The test goes
 * for the part that reaches furthest in or out, so these vertices lie around the mesh's convex
 * hull, and decide most other instances with no traversal. */
#ifndef FPK_SELECT_VERTEX_CACHE_H
#define FPK_SELECT_VERTEX_CACHE_H

#include "bvh/aabb.h"
#include "mesh/mesh.h"

enum { FPKI_VERTEX_CACHE_MESHES = 16, FPKI_VERTEX_CACHE_NODES = 2 };

/* A ring buffer of vertices, stored as the padded AABBs of nodes so that node tests apply. */
typedef struct fpki_cached_vertices {
    const fpk_mesh *mesh;
    uint32_t count;                                /* ever added */
    fpki_bvh_node points[FPKI_VERTEX_CACHE_NODES]; /* unused lanes repeat the first vertex */
} fpki_cached_vertices;

/* The cache is direct-mapped: an entry is valid for a mesh only if it names that mesh. */
typedef struct fpki_vertex_cache {
    fpki_cached_vertices entries[FPKI_VERTEX_CACHE_MESHES];
} fpki_vertex_cache;

FPKI_INLINE void fpki_vertex_cache_init(fpki_vertex_cache *cache) {
    for (size_t i = 0; i < FPKI_VERTEX_CACHE_MESHES; i++) {
        cache->entries[i].mesh = NULL;
    }
}

FPKI_INLINE uint32_t fpki_vertex_cache_index(const fpk_mesh *mesh) {
    return fpki_mesh_hash(mesh) % FPKI_VERTEX_CACHE_MESHES;
}

/* Returns NULL if the cache has no vertices of the mesh. */
FPKI_INLINE const fpki_cached_vertices *fpki_vertex_cache_find(const fpki_vertex_cache *cache,
                                                               const fpk_mesh *mesh) {
    const fpki_cached_vertices *entry = &cache->entries[fpki_vertex_cache_index(mesh)];
    return entry->mesh == mesh ? entry : NULL;
}

FPKI_INLINE void fpki_vertex_cache_add(fpki_vertex_cache *cache, const fpk_mesh *mesh,
                                       vec3d vertex) {
    fpki_cached_vertices *entry = &cache->entries[fpki_vertex_cache_index(mesh)];
    const f32x4 point = f32x4_set((float)vertex.x, (float)vertex.y, (float)vertex.z, 0);
    const fpki_aabb bounds = fpki_aabb_pad(fpki_aabb_make(point, point));
    const uint32_t first = entry->mesh == mesh ? entry->count : 0;
    const uint32_t end = entry->mesh == mesh ? first + 1 : FPKI_BVH_WIDTH * FPKI_VERTEX_CACHE_NODES;
    for (uint32_t i = first; i < end; i++) {
        fpki_set_child_aabb(&entry->points[i / FPKI_BVH_WIDTH % FPKI_VERTEX_CACHE_NODES],
                            i % FPKI_BVH_WIDTH, bounds);
    }
    entry->mesh = mesh;
    entry->count = first + 1;
}

#endif
