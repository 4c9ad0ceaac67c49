#include "mesh/graft.h"

#include "core/memory.h"
#include "mesh/build.h"
#include "mesh/lanes.h"
#include "mesh/leaf.h"
#include "mesh/wear.h"

bool fpki_replace_storage(fpk_mesh *mesh, const fpki_mesh_storage *storage, float leaf_wear) {
    fpki_deformation *data = mesh->deformation;
    fpki_mesh_node_state *states =
        fpki_allocate(&mesh->allocator, storage->node_count, sizeof *states);
    if (states == NULL) {
        fpki_mesh_storage_release(mesh, storage);
        return false;
    }
    memset(states, 0, storage->node_count * sizeof *states);
    fpki_release(&mesh->allocator, data->states, mesh->storage.node_count, sizeof *states);
    fpki_mesh_storage_release(mesh, &mesh->storage);
    mesh->storage = *storage;
    data->states = states;
    data->free_node_count = 0;
    fpki_leaf_array_release(mesh, &data->next_leaves);
    data->next_leaves = (fpki_mesh_storage){0};
    data->unused_leaf_units = 0;
    data->missing_leaf_units = 0;
    for (uint32_t index = storage->node_count; index-- > 0;) {
        fpki_link_children(mesh, index);
        fpki_wear_sample(mesh, index);
    }
    fpki_wear_reset_all(mesh, leaf_wear);
    return true;
}

/* ---- The list of free nodes. */

static void free_node(fpk_mesh *mesh, uint32_t index) {
    fpki_deformation *data = mesh->deformation;
    fpki_node_clear(&mesh->storage.nodes[index].halves[0]);
    fpki_node_clear(&mesh->storage.nodes[index].halves[1]);
    data->states[index] = (fpki_mesh_node_state){.parent = data->first_free_node};
    data->first_free_node = index;
    data->free_node_count++;
}

static uint32_t take_free_node(fpki_deformation *data) {
    const uint32_t index = data->first_free_node;
    data->first_free_node = data->states[index].parent;
    data->free_node_count--;
    return index;
}

/* Adds that many free nodes, and an eighth of the array. Returns false if memory ran out. */
static bool add_free_nodes(fpk_mesh *mesh, uint32_t count) {
    fpki_deformation *data = mesh->deformation;
    const uint32_t old_length = mesh->storage.node_count;
    const uint32_t length = old_length + old_length / 8 + count;
    if (length > FPKI_LEAF_BIT / FPKI_WIDE_NODE_UNITS) {
        return false;
    }
    fpki_wide_node *nodes = fpki_allocate(&mesh->allocator, length, sizeof *nodes);
    fpki_mesh_node_state *states =
        nodes != NULL ? fpki_allocate(&mesh->allocator, length, sizeof *states) : NULL;
    if (states == NULL) {
        fpki_release(&mesh->allocator, nodes, length, sizeof *nodes);
        return false;
    }
    memcpy(nodes, mesh->storage.nodes, old_length * sizeof *nodes);
    memcpy(states, data->states, old_length * sizeof *states);
    fpki_release(&mesh->allocator, mesh->storage.nodes, old_length, sizeof *nodes);
    fpki_release(&mesh->allocator, data->states, old_length, sizeof *states);
    mesh->storage.nodes = nodes;
    mesh->storage.node_count = length;
    data->states = states;
    for (uint32_t index = length; index-- > old_length;) {
        free_node(mesh, index);
    }
    return true;
}

/* ---- One subtree. */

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
                free_node(mesh, child);
            }
        }
    }
    return count;
}

bool fpki_graft_reserve(fpk_mesh *mesh, const fpki_graft *graft) {
    uint32_t depth = fpki_subtree_height(graft->built->nodes, 0) + graft->kept_height;
    for (uint32_t index = graft->target; index != 0; index = fpki_parent_node(mesh, index)) {
        depth++;
    }
    if (depth > FPKI_WIDE_BVH_MAX_DEPTH) {
        return false;
    }
    const uint32_t needed = graft->built->node_count;
    const uint32_t available =
        mesh->deformation->free_node_count + 1 + visit_replaced(mesh, graft, graft->target, false);
    return needed <= available || add_free_nodes(mesh, needed - available);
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
            const uint32_t child = take_free_node(mesh->deformation);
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
    /* The subtree holds what it held before, so the AABBs above it stand. */
    for (uint32_t index = graft->target; index != 0;) {
        index = fpki_parent_node(mesh, index);
        fpki_count_children(mesh, index);
        (void)fpki_wear_update(mesh, index);
    }
}
