#include "mesh/free_nodes.h"

#include "core/memory.h"

void fpki_mesh_free_node(fpk_mesh *mesh, uint32_t index) {
    fpki_deformation *data = mesh->deformation;
    fpki_wide_node_clear(&mesh->storage.nodes[index]);
    data->states[index] = (fpki_mesh_node_state){.parent = data->first_free_node};
    data->first_free_node = index;
    data->free_node_count++;
}

uint32_t fpki_mesh_take_node(fpk_mesh *mesh) {
    fpki_deformation *data = mesh->deformation;
    const uint32_t index = data->first_free_node;
    data->first_free_node = data->states[index].parent;
    data->free_node_count--;
    return index;
}

bool fpki_mesh_reserve_nodes(fpk_mesh *mesh, uint32_t count) {
    fpki_deformation *data = mesh->deformation;
    if (count <= data->free_node_count) {
        return true;
    }
    const uint32_t old_length = mesh->storage.node_count;
    const uint32_t length = old_length + old_length / 8 + count - data->free_node_count;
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
        fpki_mesh_free_node(mesh, index);
    }
    return true;
}
