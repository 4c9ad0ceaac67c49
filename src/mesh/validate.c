#include "mesh/validate.h"

#include "bvh/validate.h"
#include "core/memory.h"
#include "mesh/leaf.h"

typedef struct validator {
    fpki_aabb bounds; /* of the primitives so far */
    const fpk_mesh *mesh;
    uint8_t *seen; /* one bit per primitive ID */
    uint32_t seen_count;
} validator;

static const char *check_primitive(validator *state, fpki_leaf leaf, uint32_t lane,
                                   fpki_aabb leaf_bounds) {
    const uint32_t id = fpki_leaf_primitive_id(leaf, lane);
    if (id >= state->mesh->primitive_count) {
        return "a primitive's ID is out of range";
    }
    if ((state->seen[id / 8] >> id % 8 & 1) != 0) {
        return "a primitive is stored twice";
    }
    state->seen[id / 8] |= (uint8_t)(1U << id % 8);
    state->seen_count++;
    for (uint32_t corner = 0; corner < leaf.corner_count; corner++) {
        const fpk_vec3 p = fpki_leaf_corner(leaf, lane, corner);
        const fpki_aabb point = fpki_aabb_from_box(&(fpk_box){p, p});
        if (!fpki_aabb_contains(leaf_bounds, fpki_aabb_pad(point))) {
            return "a primitive is not inside its leaf's AABB";
        }
        state->bounds = f32x8_max(state->bounds, point);
    }
    return NULL;
}

static const char *check_child(void *context, const fpki_bvh_node *node, uint32_t lane) {
    validator *state = context;
    const fpki_mesh_storage *storage = &state->mesh->storage;
    const fpki_node_ref child = node->children[lane];
    if (fpki_is_node(child)) {
        /* A refit relies on this order. */
        return fpki_node_at(storage->nodes, child) > node ? NULL : "a node is before its parent";
    }
    if (!fpki_leaf_is_well_formed(state->mesh, child)) {
        return "a leaf is malformed, or outside the leaf array";
    }
    const fpki_leaf leaf = fpki_mesh_leaf(state->mesh, child);
    const char *fault = NULL;
    for (uint32_t i = 0; i < leaf.count && fault == NULL; i++) {
        fault = check_primitive(state, leaf, i, fpki_child_aabb(node, lane));
    }
    return fault;
}

static const char *check_totals(const validator *state) {
    if (state->seen_count != state->mesh->storage.count) {
        return "a primitive is unreachable";
    }
    const fpki_aabb stated = fpki_aabb_from_box(&state->mesh->storage.bounds);
    const bool is_exact =
        fpki_aabb_contains(stated, state->bounds) && fpki_aabb_contains(state->bounds, stated);
    return is_exact || state->seen_count == 0 ? NULL : "the mesh's bounds are not exact";
}

const char *fpki_mesh_validate(const fpk_mesh *mesh, const fpk_allocator *scratch) {
    const size_t seen_bytes = mesh->primitive_count / 8 + 1;
    validator state = {fpki_aabb_empty(), mesh, fpki_allocate(scratch, seen_bytes, 1), 0};
    if (state.seen == NULL) {
        return "the validator ran out of memory";
    }
    memset(state.seen, 0, seen_bytes);
    const fpki_bvh_validation validation = {.node_size = sizeof(fpki_wide_node),
                                            .array_length = mesh->storage.node_count,
                                            .node_count = mesh->storage.node_count,
                                            .max_depth = FPKI_WIDE_BVH_MAX_DEPTH,
                                            .check_child = check_child,
                                            .context = &state};
    const char *fault = fpki_bvh_validate(&mesh->storage.bvh, &validation);
    fpki_release(scratch, state.seen, seen_bytes, 1);
    return fault != NULL ? fault : check_totals(&state);
}
