#include "mesh/replace.h"

#include "core/memory.h"
#include "mesh/build.h"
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
    data->wanted_leaf_units = 0;
    data->swept_leaf_units = 0;
    for (uint32_t index = storage->node_count; index-- > 0;) {
        fpki_link_children(mesh, index);
        fpki_wear_sample(mesh, index);
    }
    fpki_wear_reset_all(mesh, leaf_wear);
    return true;
}
