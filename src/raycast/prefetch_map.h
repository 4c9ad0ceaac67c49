/* Where a tree's links lead, so that nodes and leaves alike can be fetched ahead with no branch. */
#ifndef FPK_RAYCAST_PREFETCH_MAP_H
#define FPK_RAYCAST_PREFETCH_MAP_H

#include "scene/scene.h"

enum {
    FPKI_LINES_AHEAD = 5, /* of cache: a full leaf, or a node that straddles */
    /* A smaller tree soon lies in the cache, where fetching ahead only costs instructions. */
    FPKI_LEAST_LARGE_TREE = 8192
};

/* A leaf's data is at leaves + (link & mask) * stride. */
typedef struct fpki_map {
    const void *nodes, *leaves;
    uint32_t mask, stride;
    bool is_large;
} fpki_map;

FPKI_INLINE fpki_map fpki_map_of_mesh(const fpk_mesh *mesh) {
    return (fpki_map){mesh->geometry.tree.nodes, mesh->geometry.leaves, ~FPKI_LEAF & ~7U,
                      (uint32_t)(fpki_leaf_rows(3) * sizeof(float) / 8),
                      mesh->geometry.count >= FPKI_LEAST_LARGE_TREE};
}

FPKI_INLINE fpki_map fpki_map_of_scene(const fpk_scene *scene, const fpki_tree *tree) {
    return (fpki_map){tree->nodes, scene->objects, fpki_id_slot(UINT32_MAX), sizeof(fpki_object),
                      scene->object_count >= FPKI_LEAST_LARGE_TREE};
}

/* Any link will do, since a prefetch cannot fault. */
FPKI_INLINE void fpki_map_prefetch(const fpki_map *map, fpki_link link) {
    if (!map->is_large) {
        return;
    }
    const uintptr_t node = (uintptr_t)map->nodes + (uintptr_t)link * FPKI_LINK_UNIT;
    const uintptr_t leaf = (uintptr_t)map->leaves + (uintptr_t)(link & map->mask) * map->stride;
    /* Written as a choice, this compiles to a branch, which costs a wave a fifth of its speed. */
    const uintptr_t data = node ^ ((node ^ leaf) & (0 - (uintptr_t)(link >> 31)));
    for (uintptr_t line = 0; line < FPKI_LINES_AHEAD; line++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        fpki_prefetch((const void *)(data + line * FPKI_CACHE_LINE));
    }
}

#endif
