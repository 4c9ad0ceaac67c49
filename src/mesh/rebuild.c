#include "mesh/rebuild.h"

#include "mesh/build.h"
#include "mesh/extract.h"
#include "mesh/graft.h"
#include "mesh/lanes.h"
#include "mesh/leaf_edit.h"
#include "mesh/leaf_space.h"
#include "mesh/replace.h"

/* The free parts of the leaf array: some spans, and then everything from `end` on. */
typedef struct free_space {
    const fpki_leaf_span *spans;
    uint32_t span_count;
    uint32_t used; /* of the first span */
    size_t end;
    bool is_trial; /* nothing is written */
} free_space;

/* Leaves the rest of the first span as a gap. */
static void skip_span(fpk_mesh *mesh, free_space *space) {
    if (!space->is_trial) {
        fpki_free_leaf_units(mesh, space->spans->first + space->used,
                             space->spans->length - space->used);
    }
    space->spans++;
    space->span_count--;
    space->used = 0;
}

static size_t take_units(fpk_mesh *mesh, free_space *space, uint32_t units) {
    for (; space->span_count > 0; skip_span(mesh, space)) {
        if (units <= space->spans->length - space->used) {
            space->used += units;
            return space->spans->first + space->used - units;
        }
    }
    space->end += units;
    return space->end - units;
}

/* Copies each leaf below a node of `from` to the free space, depth first, and points the nodes at
 * the copies. */
static void move_leaves(fpk_mesh *mesh, const fpki_mesh_storage *from, uint32_t index,
                        free_space *space) {
    fpki_wide_node *node = &from->nodes[index];
    for (uint32_t lanes = fpki_leaf_child_lanes(node); lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        const fpki_node_ref ref = fpki_lane_ref(node, lane);
        const uint32_t units = fpki_leaf_units(
            mesh, fpki_leaf_stored_size(fpki_leaf_at(from, ref, mesh->corner_count)));
        const fpki_node_ref moved = FPKI_LEAF_BIT | (uint32_t)take_units(mesh, space, units);
        if (!space->is_trial) {
            fpki_leaf_copy(&mesh->storage, moved, from, ref, units);
            fpki_set_lane_ref(node, lane, moved);
        }
    }
    for (uint32_t lanes = fpki_node_lanes(node); lanes != 0; lanes &= lanes - 1) {
        move_leaves(mesh, from, fpki_lane_node(node, fpki_lowest_bit(lanes)), space);
    }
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
    fpki_deformation *data = mesh->deformation;
    free_space space = {.spans = extract->spans,
                        .span_count = extract->span_count,
                        .end = fpki_leaf_array_length(&mesh->storage)};
    free_space trial = space;
    trial.is_trial = true;
    move_leaves(mesh, built, 0, &trial);
    data->wanted_leaf_units += trial.end - space.end;
    const fpki_graft graft = {.target = index, .built = built, .leaf_wear = 1};
    if (trial.end - space.end > fpki_leaf_room(mesh) || !fpki_graft_reserve(mesh, &graft)) {
        return false;
    }
    /* A sweep must not be left in the middle of a new leaf. */
    for (const fpki_leaf_span *span = space.spans; span < space.spans + space.span_count; span++) {
        if (data->swept_leaf_units - span->first < span->length) {
            data->swept_leaf_units = span->first;
        }
    }
    move_leaves(mesh, built, 0, &space);
    while (space.span_count > 0) {
        skip_span(mesh, &space);
    }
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
