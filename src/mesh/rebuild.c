#include "mesh/rebuild.h"

#include "mesh/build.h"
#include "mesh/extract.h"
#include "mesh/graft.h"
#include "mesh/lanes.h"
#include "mesh/leaf_edit.h"

enum { PAGE_BYTES = 4096 };

/* The free parts of a leaf array: some spans, and then everything from `end` on. */
typedef struct leaf_space {
    const fpki_leaf_span *spans;
    uint32_t span_count;
    uint32_t used; /* of the first span */
    size_t end;
    size_t taken; /* in all */
} leaf_space;

static size_t take_units(leaf_space *space, uint32_t units) {
    space->taken += units;
    for (; space->span_count > 0; space->spans++, space->span_count--, space->used = 0) {
        if (units <= space->spans->length - space->used) {
            space->used += units;
            return space->spans->first + space->used - units;
        }
    }
    space->end += units;
    return space->end - units;
}

/* Finds a place for each leaf below a node of `from`, depth first. If `target` is not NULL, it
 * copies the leaves to that array, and points the nodes at the copies. */
static void move_leaves(const fpk_mesh *mesh, const fpki_mesh_storage *from, uint32_t index,
                        leaf_space *space, uint8_t *target) {
    fpki_wide_node *node = &from->nodes[index];
    for (uint32_t lanes = fpki_leaf_child_lanes(node); lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        const fpki_node_ref ref = fpki_lane_ref(node, lane);
        const uint32_t units = fpki_leaf_units(
            mesh, fpki_leaf_stored_size(fpki_leaf_at(from, ref, mesh->corner_count)));
        const fpki_node_ref moved = FPKI_LEAF_BIT | (uint32_t)take_units(space, units);
        if (target != NULL) {
            memcpy(target + fpki_leaf_offset(moved), fpki_leaf_start(from, ref),
                   (size_t)units * FPKI_NODE_REF_UNIT);
            fpki_set_lane_ref(node, lane, moved);
        }
    }
    for (uint32_t lanes = fpki_node_lanes(node); lanes != 0; lanes &= lanes - 1) {
        move_leaves(mesh, from, fpki_lane_node(node, fpki_lowest_bit(lanes)), space, target);
    }
}

/* Returns whether the next array was ready, and else brings that about, up to so many bytes. */
static bool prepare_next_leaves(fpk_mesh *mesh, size_t bytes) {
    fpki_deformation *data = mesh->deformation;
    fpki_mesh_storage *next = &data->next_leaves;
    if (next->leaf_data == NULL) {
        const size_t units = fpki_leaf_array_length(&mesh->storage) - data->unused_leaf_units;
        if (!fpki_leaf_array_allocate(mesh, next, units + data->missing_leaf_units)) {
            return false;
        }
        data->touched_bytes = 0;
    }
    const size_t start = data->touched_bytes;
    for (; data->touched_bytes < next->leaf_bytes && data->touched_bytes - start < bytes;
         data->touched_bytes += PAGE_BYTES) {
        next->leaf_data[data->touched_bytes] = 0;
    }
    return start >= next->leaf_bytes;
}

void fpki_compact_leaves(fpk_mesh *mesh, size_t step_bytes) {
    fpki_deformation *data = mesh->deformation;
    if (!prepare_next_leaves(mesh, step_bytes)) {
        return;
    }
    leaf_space space = {0};
    move_leaves(mesh, &mesh->storage, 0, &space, data->next_leaves.leaf_data);
    fpki_leaf_array_release(mesh, &mesh->storage);
    mesh->storage.leaf_data = data->next_leaves.leaf_data;
    mesh->storage.leaf_capacity = data->next_leaves.leaf_capacity;
    fpki_leaf_array_set_length(&mesh->storage, space.end);
    data->next_leaves = (fpki_mesh_storage){0};
    data->unused_leaf_units = 0;
    data->missing_leaf_units = 0;
}

static void restore_numbers(const fpk_mesh *mesh, const fpki_extract *extract,
                            fpki_mesh_storage *built) {
    for (fpki_wide_node *node = built->nodes; node < built->nodes + built->node_count; node++) {
        for (uint32_t lanes = fpki_leaf_child_lanes(node); lanes != 0; lanes &= lanes - 1) {
            fpki_leaf_renumber(mesh, built, fpki_lane_ref(node, fpki_lowest_bit(lanes)),
                               extract->ids, extract->vertex_numbers);
        }
    }
}

static bool graft_with_leaves(fpk_mesh *mesh, uint32_t index, const fpki_extract *extract,
                              const fpki_mesh_storage *built) {
    leaf_space space = {.spans = extract->spans,
                        .span_count = extract->span_count,
                        .end = fpki_leaf_array_length(&mesh->storage)};
    leaf_space trial = space;
    move_leaves(mesh, built, 0, &trial, NULL);
    if (trial.end > fpki_leaf_array_capacity(&mesh->storage)) {
        mesh->deformation->missing_leaf_units = trial.end - space.end;
        return false;
    }
    const fpki_graft graft = {.target = index, .built = built, .leaf_wear = 1};
    if (!fpki_graft_reserve(mesh, &graft)) {
        return false;
    }
    move_leaves(mesh, built, 0, &space, mesh->storage.leaf_data);
    size_t offered = space.end - fpki_leaf_array_length(&mesh->storage);
    for (uint32_t i = 0; i < extract->span_count; i++) {
        offered += extract->spans[i].length;
    }
    mesh->deformation->unused_leaf_units += offered - space.taken;
    fpki_leaf_array_set_length(&mesh->storage, space.end);
    fpki_graft_apply(mesh, &graft);
    return true;
}

bool fpki_rebuild_subtree(fpk_mesh *mesh, uint32_t index) {
    fpki_extract extract;
    fpki_mesh_storage built;
    bool succeeds = fpki_extract_subtree(mesh, index, &extract) &&
                    fpki_mesh_build(mesh, &extract.source, &built) == FPK_OK;
    if (succeeds) {
        restore_numbers(mesh, &extract, &built);
        if (index == 0) {
            succeeds = fpki_replace_storage(mesh, &built, 1);
        } else {
            succeeds = graft_with_leaves(mesh, index, &extract, &built);
            fpki_mesh_storage_release(mesh, &built);
        }
    }
    fpki_extract_release(mesh, &extract);
    return succeeds;
}
