#include "mesh/regroup.h"

#include "core/memory.h"
#include "mesh/build.h"
#include "mesh/graft.h"
#include "mesh/lanes.h"
#include "mesh/wear.h"

typedef struct kept_list {
    fpki_kept_child *children; /* NULL to count them only */
    uint32_t count, max_size;
} kept_list;

static void list_kept(const fpk_mesh *mesh, uint32_t index, kept_list *list) {
    const fpki_wide_node *node = &mesh->storage.nodes[index];
    for (uint32_t lane = 0; lane < FPKI_WIDE_BVH_WIDTH; lane++) {
        const fpki_node_ref ref = fpki_lane_ref(node, lane);
        if (fpki_is_node(ref) &&
            mesh->deformation->states[fpki_lane_node(node, lane)].stored_count > list->max_size) {
            list_kept(mesh, fpki_lane_node(node, lane), list);
            continue;
        }
        if (ref != FPKI_EMPTY_REF && list->children != NULL) {
            list->children[list->count] =
                (fpki_kept_child){fpki_aabb_to_box(fpki_lane_aabb(node, lane)), ref};
        }
        list->count += ref != FPKI_EMPTY_REF;
    }
}

static uint16_t accept_one(const void *context, const fpki_prim_ref *prims, uint32_t count) {
    (void)context;
    (void)prims;
    return count == 1;
}

bool fpki_build_upper_nodes(const fpk_mesh *mesh, fpki_prim_ref *prims, uint32_t count,
                            uint32_t spare_levels, fpki_mesh_storage *built) {
    const fpki_wide_build_desc desc = {
        .prims = prims, .count = count, .leaf_test = accept_one, .spare_levels = spare_levels};
    if (!fpki_mesh_build_nodes(mesh, desc, built)) {
        return false;
    }
    for (fpki_wide_node *node = built->nodes; node < built->nodes + built->node_count; node++) {
        for (uint32_t lanes = fpki_leaf_child_lanes(node); lanes != 0; lanes &= lanes - 1) {
            const uint32_t lane = fpki_lowest_bit(lanes);
            const uint32_t place = fpki_lane_ref(node, lane) & ~FPKI_LEAF_BIT;
            fpki_set_lane_ref(node, lane, FPKI_LEAF_BIT | prims[place].id);
        }
    }
    return true;
}

bool fpki_regroup(fpk_mesh *mesh, uint32_t index, uint32_t kept_size) {
    kept_list list = {.max_size = kept_size};
    list_kept(mesh, index, &list);
    /* The builder's references and the list share one allocation. */
    const size_t item_size = sizeof(fpki_prim_ref) + sizeof(fpki_kept_child);
    fpki_prim_ref *prims = fpki_allocate(&mesh->allocator, list.count, item_size);
    if (prims == NULL) {
        return false;
    }
    list = (kept_list){.children = (void *)(prims + list.count), .max_size = kept_size};
    list_kept(mesh, index, &list);
    for (uint32_t i = 0; i < list.count; i++) {
        fpki_prim_ref_set(&prims[i], fpki_aabb_from_box(&list.children[i].box), i);
    }

    fpki_mesh_storage built = {0};
    const fpki_graft graft = {index, kept_size, &built, list.children,
                              fpki_kept_leaf_wear(mesh, index)};
    const bool succeeds = fpki_build_upper_nodes(mesh, prims, list.count, 0, &built) &&
                          fpki_graft_reserve(mesh, &graft);
    if (succeeds) {
        fpki_graft_apply(mesh, &graft);
    }
    fpki_mesh_storage_release(mesh, &built);
    fpki_release(&mesh->allocator, prims, list.count, item_size);
    return succeeds;
}
