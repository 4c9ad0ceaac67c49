/* Touching and enclosed, on real geometry. Each comes down to finding one witness: a bit of the
 * body inside the volume, or a bit outside it. */
#ifndef FPK_SELECT_REGION_TEST_H
#define FPK_SELECT_REGION_TEST_H

#include "mesh/adjacency.h"
#include "select/region_volume.h"

enum { FPKI_VERTEX_CACHE_MESHES = 16, FPKI_VERTEX_CACHE_NODES = 2 };

/* Vertices that have settled instances of a mesh. A search goes for the part that sticks out
 * furthest, so they lie around the mesh's hull, and settle most other instances too. */
typedef struct fpki_cached_vertices {
    const fpk_mesh *mesh;
    uint32_t count; /* ever added; the oldest make way */
    fpki_bvh_node
        points[FPKI_VERTEX_CACHE_NODES]; /* the first fills the lanes that have no other */
} fpki_cached_vertices;

typedef struct fpki_vertex_cache {
    fpki_cached_vertices lists[FPKI_VERTEX_CACHE_MESHES];
} fpki_vertex_cache;

FPKI_INLINE uint32_t fpki_vertex_cache_index(const fpk_mesh *mesh) {
    return fpki_mesh_hash(mesh) % FPKI_VERTEX_CACHE_MESHES;
}

void fpki_vertex_cache_init(fpki_vertex_cache *cache);

/* These take the volume in the body's space. What is culled or sectioned off does not count. */
bool fpki_instance_touches(const fpki_instance *instance, const fpki_region_volume *volume,
                           fpki_vertex_cache *cache);
bool fpki_instance_is_enclosed(const fpki_instance *instance, const fpki_region_volume *volume,
                               fpki_vertex_cache *cache);

#endif
