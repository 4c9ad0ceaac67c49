/* Where a tree's links lead, so that nodes and leaves alike can be fetched ahead with no branch. */
#ifndef FPK_KERNELS_MAP_H
#define FPK_KERNELS_MAP_H

#include "scene/scene.h"

/* A leaf's data is at leaves + (link >> shift & mask) * stride. */
typedef struct fpki_map {
    const void *nodes, *leaves;
    uint32_t shift, mask, stride;
} fpki_map;

FPKI_INLINE fpki_map fpki_map_of_mesh(const fpk_mesh *mesh) {
    return (fpki_map){mesh->geometry.tree.nodes, mesh->geometry.leaves, 3, ~FPKI_LEAF >> 3,
                      (uint32_t)(fpki_leaf_rows(3) * sizeof(float))};
}

FPKI_INLINE fpki_map fpki_map_of_scene(const fpk_scene *scene, const fpki_tree *tree) {
    return (fpki_map){tree->nodes, scene->objects, 0, fpki_id_slot(UINT32_MAX),
                      sizeof(fpki_object)};
}

/* Any link will do, since a prefetch cannot fault. */
FPKI_INLINE void fpki_map_prefetch(const fpki_map *map, fpki_link link) {
    const uintptr_t node = (uintptr_t)map->nodes + (uintptr_t)link * FPKI_LINK_UNIT;
    const uintptr_t leaf =
        (uintptr_t)map->leaves + (uintptr_t)(link >> map->shift & map->mask) * map->stride;
    const uintptr_t data = node ^ ((node ^ leaf) & (0 - (uintptr_t)(link >> 31)));
#ifndef LINES
#define LINES 5
#endif
    for (uintptr_t line = 0; line < LINES; line++) {
        fpki_prefetch((const void *)(data + 64 * line)); /* NOLINT(performance-no-int-to-ptr) */
    }
}

#endif
