/* Computes the world AABBs of eight objects together, one to a SIMD lane. */
#ifndef FPK_SCENE_LEAF_BOUNDS_H
#define FPK_SCENE_LEAF_BOUNDS_H

#include "core/isa.h"
#include "scene/scene.h"

typedef struct fpki_leaf_bounds_kernels {
    /* Serves as fpki_bounds_source.update_leaves, with the scene as the owner. */
    uint32_t (*update_leaves)(const void *scene, fpki_bvh_node *node, uint32_t lanes,
                              float distance);
    /* Sets all but the IDs. The eight slots must be in use. */
    void (*make_proxies)(const fpk_scene *scene, uint32_t first_slot,
                         fpki_prim_ref proxies[FPKI_LANES]);
} fpki_leaf_bounds_kernels;

extern const fpki_leaf_bounds_kernels FPKI_EACH_ISA(fpki_leaf_bounds_kernels);

FPKI_INLINE const fpki_leaf_bounds_kernels *fpki_leaf_bounds(void) {
    static const fpki_leaf_bounds_kernels *const tables[] = {
        FPKI_EACH_ISA(&fpki_leaf_bounds_kernels)};
    return tables[fpki_isa_index()];
}

#endif
