/* Prefetches the data of a child, with no branch on whether it is a node or a leaf. */
#ifndef FPK_RAYCAST_PREFETCH_H
#define FPK_RAYCAST_PREFETCH_H

#include "mesh/leaf.h"
#include "scene/scene.h"

/* The `half_count` of each kind of BVH. The ray loops take it as a constant. */
enum { FPKI_SCENE_HALVES = 1, FPKI_MESH_HALVES = 2 };

typedef struct fpki_prefetch_map {
    const void *nodes;
    uintptr_t bases[2]; /* by a reference's top bit */
} fpki_prefetch_map;

/* The base of the leaves makes up for the top bit of their references. */
FPKI_INLINE fpki_prefetch_map fpki_prefetch_map_of_mesh(const fpk_mesh *mesh) {
    const void *nodes = mesh->storage.bvh.nodes;
    const uintptr_t leaves = (uintptr_t)fpki_leaf_start(&mesh->storage, FPKI_LEAF_BIT);
    return (fpki_prefetch_map){
        nodes, {(uintptr_t)nodes, leaves - (uintptr_t)FPKI_LEAF_BIT * FPKI_NODE_REF_UNIT}};
}

FPKI_INLINE fpki_prefetch_map fpki_prefetch_map_of_scene(const fpk_scene *scene,
                                                         const fpki_bvh *bvh) {
    return (fpki_prefetch_map){bvh->nodes, {(uintptr_t)bvh->nodes, (uintptr_t)scene->objects}};
}

/* The reference may be empty, since a prefetch cannot fault. */
FPKI_INLINE void fpki_prefetch_child(const fpki_prefetch_map *map, fpki_node_ref ref,
                                     size_t half_count) {
    static const uint32_t scene_masks[2] = {UINT32_MAX, (1U << FPKI_SLOT_BITS) - 1};
    static const uintptr_t scene_strides[2] = {FPKI_NODE_REF_UNIT, sizeof(fpki_object)};
    const size_t is_leaf = ref >> 31;
    const uintptr_t offset = half_count == FPKI_MESH_HALVES
                                 ? (uintptr_t)ref * FPKI_NODE_REF_UNIT
                                 : (ref & scene_masks[is_leaf]) * scene_strides[is_leaf];
    /* This covers a node or a leaf. In a scene it also starts on the node that follows. */
    const size_t size = half_count == FPKI_MESH_HALVES
                            ? sizeof(fpki_wide_node)
                            : sizeof(fpki_layered_node) + FPKI_CACHE_LINE;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    fpki_prefetch_bytes((const void *)(map->bases[is_leaf] + offset), size);
}

#endif
