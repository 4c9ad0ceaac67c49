/* Where a tree's links lead, so that nodes and leaves alike can be fetched ahead with no branch. */
#ifndef FPK_RAYCAST_PREFETCH_MAP_H
#define FPK_RAYCAST_PREFETCH_MAP_H

#include "scene/scene.h"

enum {
    FPKI_PREFETCH_LINES = 5, /* of cache: a full leaf, or a node that straddles */
    /* A smaller tree soon lies in the cache, where fetching ahead only costs instructions. */
    FPKI_MIN_PRIMS_TO_PREFETCH = 8192
};

/* A leaf's data is at leaves + (link & mask) * stride. */
typedef struct fpki_prefetch_map {
    const void *nodes, *leaves;
    uint32_t mask, stride;
    bool is_large;
} fpki_prefetch_map;

FPKI_INLINE fpki_prefetch_map fpki_prefetch_map_of_mesh(const fpk_mesh *mesh) {
    return (fpki_prefetch_map){mesh->storage.bvh.nodes, mesh->storage.leaves, ~FPKI_LEAF_BIT & ~7U,
                               (uint32_t)(fpki_leaf_rows(3) * sizeof(float) / 8),
                               mesh->storage.count >= FPKI_MIN_PRIMS_TO_PREFETCH};
}

FPKI_INLINE fpki_prefetch_map fpki_prefetch_map_of_scene(const fpk_scene *scene,
                                                         const fpki_bvh *bvh) {
    return (fpki_prefetch_map){bvh->nodes, scene->objects, fpki_proxy_slot(UINT32_MAX),
                               sizeof(fpki_object),
                               scene->object_count >= FPKI_MIN_PRIMS_TO_PREFETCH};
}

/* Any link will do, since a prefetch cannot fault. */
FPKI_INLINE void fpki_prefetch_child(const fpki_prefetch_map *map, fpki_node_ref ref) {
    if (!map->is_large) {
        return;
    }
    const uintptr_t node = (uintptr_t)map->nodes + (uintptr_t)ref * FPKI_NODE_REF_UNIT;
    const uintptr_t leaf = (uintptr_t)map->leaves + (uintptr_t)(ref & map->mask) * map->stride;
    /* Written as a choice, this compiles to a branch, which costs a wave a fifth of its speed. */
    const uintptr_t data = node ^ ((node ^ leaf) & (0 - (uintptr_t)(ref >> 31)));
    for (uintptr_t line = 0; line < FPKI_PREFETCH_LINES; line++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        fpki_prefetch((const void *)(data + line * FPKI_CACHE_LINE));
    }
}

#endif
