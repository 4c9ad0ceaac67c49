#include "mesh/graft.h"

#include "mesh/free_nodes.h"
#include "mesh/lanes.h"
#include "mesh/refit.h"
#include "mesh/wear.h"

/* Returns the number of nodes below this one that the graft replaces, and frees them if asked. That
 * goes backwards, so that the new nodes get their indices in the same order. */
static uint32_t visit_replaced(fpk_mesh *mesh, const fpki_graft *graft, uint32_t index,
                               bool frees) {
    const fpki_wide_node *node = &mesh->storage.nodes[index];
    uint32_t count = 0;
    for (uint32_t lane = FPKI_WIDE_BVH_WIDTH; lane-- > 0;) {
        const uint32_t child = fpki_lane_node(node, lane);
        if (fpki_is_node(fpki_lane_ref(node, lane)) &&
            mesh->deformation->states[child].stored_count > graft->kept_size) {
            count += 1 + visit_replaced(mesh, graft, child, frees);
            if (frees) {
                fpki_mesh_free_node(mesh, child);
            }
        }
    }
    return count;
}

/* Returns the height that a new node will have, with the kept children below it. */
static uint32_t new_height(const fpk_mesh *mesh, const fpki_graft *graft, uint32_t new_index) {
    const fpki_wide_node *node = &graft->built->nodes[new_index];
    uint32_t tallest = 0;
    for (uint32_t lane = 0; lane < FPKI_WIDE_BVH_WIDTH; lane++) {
        const fpki_node_ref ref = fpki_lane_ref(node, lane);
        uint32_t height = 0;
        if (fpki_is_node(ref)) {
            height = new_height(mesh, graft, fpki_lane_node(node, lane));
        } else if (fpki_is_leaf(ref) && graft->kept != NULL) {
            height = fpki_ref_height(mesh, graft->kept[ref & ~FPKI_LEAF_BIT].ref);
        }
        tallest = height > tallest ? height : tallest;
    }
    return tallest + 1;
}

bool fpki_graft_reserve(fpk_mesh *mesh, const fpki_graft *graft) {
    if (fpki_node_depth(mesh, graft->target) - 1 + new_height(mesh, graft, 0) >
        FPKI_WIDE_BVH_MAX_DEPTH) {
        /* Or else every later repair would be spent on this subtree, and fail too. */
        fpki_wear_forgive(mesh, graft->target);
        fpki_refit_path(mesh, graft->target);
        return false;
    }
    const uint32_t needed = graft->built->node_count;
    const uint32_t replaced = 1 + visit_replaced(mesh, graft, graft->target, false);
    return needed <= replaced || fpki_mesh_reserve_nodes(mesh, needed - replaced);
}

/* Copies a new node to `index`, and those below it to free nodes. */
static void place_subtree(fpk_mesh *mesh, const fpki_graft *graft, uint32_t new_index,
                          uint32_t index) {
    fpki_wide_node *node = &mesh->storage.nodes[index];
    *node = graft->built->nodes[new_index];
    const uint32_t node_lanes = fpki_node_lanes(node);
    for (uint32_t lane = 0; lane < FPKI_WIDE_BVH_WIDTH; lane++) {
        const fpki_node_ref ref = fpki_lane_ref(node, lane);
        if (fpki_is_node(ref)) {
            const uint32_t child = fpki_mesh_take_node(mesh);
            place_subtree(mesh, graft, fpki_lane_node(node, lane), child);
            fpki_set_lane_ref(node, lane, child * FPKI_WIDE_NODE_UNITS);
        } else if (fpki_is_leaf(ref) && graft->kept != NULL) {
            const fpki_kept_child *kept = &graft->kept[ref & ~FPKI_LEAF_BIT];
            fpki_set_lane_ref(node, lane, kept->ref);
            fpki_set_lane_aabb(node, lane, fpki_aabb_from_box(&kept->box));
        }
    }
    fpki_refit_node_lanes(mesh->storage.nodes, index, node_lanes);
    fpki_link_children(mesh, index);
    fpki_wear_sample(mesh, index);
    fpki_wear_reset(mesh, index, graft->leaf_wear, new_index == 0);
}

void fpki_graft_apply(fpk_mesh *mesh, const fpki_graft *graft) {
    (void)visit_replaced(mesh, graft, graft->target, true);
    place_subtree(mesh, graft, 0, graft->target);
    fpki_refit_path(mesh, graft->target);
}
