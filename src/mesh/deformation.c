#include "mesh/deformation.h"

#include "core/memory.h"
#include "mesh/lanes.h"
#include "mesh/leaf.h"

/* The arrays whose sizes never change share one allocation, which starts with the locations. */
static size_t table_length(const fpk_mesh *mesh) {
    return mesh->primitive_count +
           (mesh->has_vertex_numbers ? fpki_mesh_index_count(mesh) + mesh->vertex_count + 1 : 0);
}

/* Inverts the indices by a counting sort. */
static void list_users(const fpk_mesh *mesh, const fpki_mesh_source *source) {
    fpki_deformation *data = mesh->deformation;
    const size_t index_count = fpki_mesh_index_count(mesh);
    data->users = data->locations + mesh->primitive_count;
    data->first_users = data->users + index_count;
    memset(data->first_users, 0, (mesh->vertex_count + (size_t)1) * sizeof(uint32_t));
    for (size_t i = 0; i < index_count; i++) {
        data->first_users[fpki_source_index(source, i)]++;
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        data->first_users[vertex + 1] += data->first_users[vertex];
    }
    for (uint32_t primitive = mesh->primitive_count; primitive-- > 0;) {
        for (size_t corner = 0; corner < source->corner_count; corner++) {
            data->users[--data->first_users[fpki_source_corner(source, primitive, corner)]] =
                primitive;
        }
    }
}

bool fpki_deformation_create(fpk_mesh *mesh, const fpki_mesh_source *source) {
    mesh->deformation = fpki_allocate(&mesh->allocator, 1, sizeof *mesh->deformation);
    if (mesh->deformation == NULL) {
        return false;
    }
    *mesh->deformation = (fpki_deformation){
        .locations = fpki_allocate(&mesh->allocator, table_length(mesh), sizeof(uint32_t))};
    if (mesh->deformation->locations == NULL) {
        return false;
    }
    if (mesh->has_vertex_numbers) {
        list_users(mesh, source);
    }
    return true;
}

void fpki_deformation_release(fpk_mesh *mesh) {
    fpki_deformation *data = mesh->deformation;
    if (data != NULL) {
        fpki_leaf_array_release(mesh, &data->next_leaves);
        fpki_release(&mesh->allocator, data->states, mesh->storage.node_count,
                     sizeof *data->states);
        fpki_release(&mesh->allocator, data->locations, table_length(mesh), sizeof(uint32_t));
        fpki_release(&mesh->allocator, data, 1, sizeof *data);
    }
}

size_t fpki_deformation_bytes(const fpk_mesh *mesh) {
    if (mesh->deformation == NULL) {
        return 0;
    }
    return sizeof(fpki_deformation) + mesh->storage.node_count * sizeof(fpki_mesh_node_state) +
           table_length(mesh) * sizeof(uint32_t) + mesh->deformation->next_leaves.leaf_capacity;
}

void fpki_link_children(fpk_mesh *mesh, uint32_t index) {
    fpki_deformation *data = mesh->deformation;
    const fpki_wide_node *node = &mesh->storage.nodes[index];
    fpki_mesh_node_state *state = &data->states[index];
    state->stored_count = 0;
    state->leaves_count = 0;
    for (uint32_t lane = 0; lane < FPKI_WIDE_BVH_WIDTH; lane++) {
        const fpki_node_ref ref = fpki_lane_ref(node, lane);
        const uint32_t location = index * FPKI_WIDE_BVH_WIDTH + lane;
        if (fpki_is_node(ref)) {
            fpki_mesh_node_state *child = &data->states[fpki_lane_node(node, lane)];
            child->parent = location;
            state->stored_count += child->stored_count;
        } else if (fpki_is_leaf(ref)) {
            const fpki_leaf leaf = fpki_mesh_leaf(mesh, ref);
            const uint32_t stored_count = fpki_leaf_stored_count(leaf);
            for (size_t i = 0; i < stored_count; i++) {
                data->locations[fpki_leaf_primitive_id(leaf, i)] = location;
            }
            state->stored_count += stored_count;
            state->leaves_count = (uint16_t)(state->leaves_count + leaf.count);
        }
    }
    state->marked_count = (uint16_t)fpki_count_marked_in_leaves(mesh, index);
    fpki_count_children(mesh, index);
}

void fpki_count_children(fpk_mesh *mesh, uint32_t index) {
    fpki_mesh_node_state *states = mesh->deformation->states;
    const fpki_wide_node *node = &mesh->storage.nodes[index];
    uint32_t count = states[index].leaves_count;
    uint32_t tallest = 0;
    for (uint32_t lanes = fpki_node_lanes(node); lanes != 0; lanes &= lanes - 1) {
        const fpki_mesh_node_state *child = &states[fpki_lane_node(node, fpki_lowest_bit(lanes))];
        count += child->count;
        tallest = child->height > tallest ? child->height : tallest;
    }
    states[index].count = count;
    states[index].height = (uint16_t)(tallest + 1);
    states[index].known_faces = 0;
    if (mesh->edge_marks != NULL) {
        (void)fpki_update_has_marks(mesh, index);
    }
}

bool fpki_update_has_marks(fpk_mesh *mesh, uint32_t index) {
    fpki_mesh_node_state *states = mesh->deformation->states;
    const fpki_wide_node *node = &mesh->storage.nodes[index];
    bool has_marks = states[index].marked_count > 0;
    for (uint32_t lanes = fpki_node_lanes(node); lanes != 0 && !has_marks; lanes &= lanes - 1) {
        has_marks = states[fpki_lane_node(node, fpki_lowest_bit(lanes))].has_marks;
    }
    const bool changes = has_marks != states[index].has_marks;
    states[index].has_marks = has_marks;
    return changes;
}

uint32_t fpki_count_marked_in_leaves(const fpk_mesh *mesh, uint32_t index) {
    if (mesh->edge_marks == NULL) {
        return 0;
    }
    const fpki_wide_node *node = &mesh->storage.nodes[index];
    uint32_t count = 0;
    for (uint32_t lanes = fpki_leaf_child_lanes(node); lanes != 0; lanes &= lanes - 1) {
        const fpki_leaf leaf = fpki_mesh_leaf(mesh, fpki_lane_ref(node, fpki_lowest_bit(lanes)));
        for (size_t i = fpki_leaf_stored_count(leaf); i-- > 0;) {
            count += mesh->edge_marks[fpki_leaf_primitive_id(leaf, i)] != 0;
        }
    }
    return count;
}

uint32_t fpki_lane_count(const fpk_mesh *mesh, const fpki_wide_node *node, uint32_t lane) {
    const fpki_node_ref ref = fpki_lane_ref(node, lane);
    if (fpki_is_node(ref)) {
        return mesh->deformation->states[fpki_lane_node(node, lane)].count;
    }
    return fpki_is_leaf(ref) ? fpki_mesh_leaf(mesh, ref).count : 0;
}
