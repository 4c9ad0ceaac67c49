#include "mesh/validate.h"

#include "bvh/validate.h"
#include "core/memory.h"
#include "mesh/adjacency.h"
#include "mesh/deformation.h"
#include "mesh/edge_marks.h"
#include "mesh/lanes.h"
#include "mesh/leaf.h"
#include "mesh/lookup.h"

typedef struct validator {
    fpki_aabb bounds; /* of the primitives so far */
    const fpk_mesh *mesh;
    uint8_t *seen; /* one bit per primitive ID */
    uint32_t seen_count, hole_count;
    size_t leaf_units;
} validator;

static bool has_missing_corner(fpki_leaf leaf, uint32_t lane) {
    bool is_missing = false;
    for (uint32_t corner = 0; corner < leaf.corner_count; corner++) {
        const size_t vertex = fpki_leaf_stored_vertex_index(leaf, lane, corner);
        is_missing |= fpki_leaf_vertex(leaf, vertex).x == FPKI_MISSING_COORDINATE;
    }
    return is_missing;
}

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
    if (has_missing_corner(leaf, lane) != (lane >= leaf.count)) {
        return "a leaf's holes are not its primitives with a missing corner";
    }
    if (lane >= leaf.count) {
        state->hole_count++;
        return NULL;
    }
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
        /* A build makes this order, and only repairs change it. */
        return state->mesh->deformable || fpki_node_at(storage->nodes, child) > node
                   ? NULL
                   : "a node is before its parent";
    }
    if (!fpki_leaf_is_well_formed(state->mesh, child)) {
        return "a leaf is malformed, or outside the leaf array";
    }
    const fpki_leaf leaf = fpki_mesh_leaf(state->mesh, child);
    state->leaf_units += fpki_leaf_units(state->mesh, fpki_leaf_stored_size(leaf));
    const char *fault = NULL;
    for (uint32_t i = 0; i < fpki_leaf_stored_count(leaf) && fault == NULL; i++) {
        fault = check_primitive(state, leaf, i, fpki_child_aabb(node, lane));
    }
    return fault;
}

static const char *check_totals(const validator *state) {
    const fpk_mesh *mesh = state->mesh;
    if (state->seen_count - state->hole_count != mesh->storage.count ||
        (mesh->deformable && state->seen_count != mesh->primitive_count)) {
        return "a primitive is unreachable";
    }
    if (mesh->deformation != NULL && state->leaf_units + mesh->deformation->unused_leaf_units !=
                                         fpki_leaf_array_length(&mesh->storage)) {
        return "the leaves and their gaps do not fill the leaf array";
    }
    const fpki_aabb stated = fpki_aabb_from_box(&mesh->storage.bounds);
    const bool is_exact =
        fpki_aabb_contains(stated, state->bounds) && fpki_aabb_contains(state->bounds, stated);
    return is_exact || mesh->storage.count == 0 ? NULL : "the mesh's bounds are not exact";
}

/* ---- A deformable mesh's own data, once its BVH is known to be sound. */

static const char *check_locations(const fpk_mesh *mesh, fpki_leaf leaf, uint32_t location) {
    for (size_t i = 0; i < fpki_leaf_stored_count(leaf); i++) {
        if (mesh->deformation->locations[fpki_leaf_primitive_id(leaf, i)] != location) {
            return "a primitive's location is not its leaf";
        }
    }
    return NULL;
}

static const char *check_states(const fpk_mesh *mesh, uint32_t index) {
    const fpki_mesh_node_state *states = mesh->deformation->states;
    const fpki_wide_node *node = &mesh->storage.nodes[index];
    fpki_mesh_node_state expected = {.height = 1};
    const char *fault = NULL;
    for (uint32_t lane = 0; lane < FPKI_WIDE_BVH_WIDTH && fault == NULL; lane++) {
        const fpki_node_ref ref = fpki_lane_ref(node, lane);
        const uint32_t location = index * FPKI_WIDE_BVH_WIDTH + lane;
        if (fpki_is_node(ref)) {
            const fpki_mesh_node_state *child = &states[fpki_lane_node(node, lane)];
            fault = child->parent != location ? "a node's parent link is wrong"
                                              : check_states(mesh, fpki_lane_node(node, lane));
            expected.count += child->count;
            expected.stored_count += child->stored_count;
            expected.height =
                child->height < expected.height ? expected.height : (uint16_t)(child->height + 1);
        } else if (fpki_is_leaf(ref)) {
            const fpki_leaf leaf = fpki_mesh_leaf(mesh, ref);
            fault = check_locations(mesh, leaf, location);
            expected.count += leaf.count;
            expected.stored_count += fpki_leaf_stored_count(leaf);
        }
    }
    const fpki_mesh_node_state *state = &states[index];
    const bool is_right = state->count == expected.count && state->height == expected.height &&
                          state->stored_count == expected.stored_count && state->moved_lanes == 0;
    return fault != NULL || is_right ? fault : "a node's counts are wrong";
}

static const char *check_free_nodes(const fpk_mesh *mesh) {
    const fpki_deformation *data = mesh->deformation;
    uint32_t index = data->first_free_node;
    for (uint32_t i = 0; i < data->free_node_count; i++, index = data->states[index].parent) {
        if (index >= mesh->storage.node_count || data->states[index].stored_count != 0) {
            return "a free node is in use, or outside the node array";
        }
    }
    return NULL;
}

static const char *check_gaps(const fpk_mesh *mesh) {
    const fpki_deformation *data = mesh->deformation;
    const size_t length = fpki_leaf_array_length(&mesh->storage);
    size_t first = 0;
    size_t gap_units = 0;
    bool meets_sweep = false;
    while (first < length) {
        meets_sweep |= first == data->swept_leaf_units;
        const size_t gap = fpki_leaf_array_gap(&mesh->storage, first);
        const fpki_leaf leaf = fpki_mesh_leaf(mesh, FPKI_LEAF_BIT | (uint32_t)first);
        gap_units += gap;
        first += gap > 0 ? gap : fpki_leaf_units(mesh, fpki_leaf_stored_size(leaf));
    }
    return first == length && gap_units == data->unused_leaf_units && meets_sweep
               ? NULL
               : "the leaf array cannot be walked";
}

/* ---- The edge marks, once all the rest is known to be sound. */

typedef struct unmarked_edge {
    const fpk_mesh *mesh;
    vec3d from, to;
    fpk_vec3 normal;
} unmarked_edge;

static bool is_unmarked_smooth_twin(const fpki_primitive *other, void *context) {
    const unmarked_edge *edge = context;
    const uint32_t corner = fpki_find_corner_of_edge(other, edge->to, edge->from);
    fpk_vec3 normal;
    return corner < 3 && (edge->mesh->edge_marks[other->id] >> corner & 1) == 0 &&
           fpki_crease_normal(other, &normal) &&
           fpki_normals_are_smooth(edge->mesh->crease_chord, edge->normal, normal);
}

static bool has_wrong_marks(const fpki_primitive *triangle, void *context) {
    unmarked_edge edge = *(const unmarked_edge *)context;
    const uint32_t marks = edge.mesh->edge_marks[triangle->id];
    bool is_wrong = marks > 7;
    for (uint32_t i = 0; i < 3 && fpki_crease_normal(triangle, &edge.normal); i++) {
        edge.from = triangle->corners[i];
        edge.to = triangle->corners[fpki_next_corner(i, 3)];
        is_wrong |=
            (marks >> i & 1) == 0 && !fpki_mesh_any_around_edge(edge.mesh, edge.from, edge.to,
                                                                is_unmarked_smooth_twin, &edge);
    }
    return is_wrong;
}

static bool has_right_flags(const fpk_mesh *mesh, uint32_t index) {
    const fpki_wide_node *node = &mesh->storage.nodes[index];
    const uint32_t count = fpki_count_marked_in_leaves(mesh, index);
    bool is_right = !mesh->deformable || mesh->deformation->states[index].marked_count == count;
    bool has_marks = count > 0;
    for (uint32_t lanes = fpki_node_lanes(node); lanes != 0; lanes &= lanes - 1) {
        const uint32_t child = fpki_lane_node(node, fpki_lowest_bit(lanes));
        is_right = is_right && has_right_flags(mesh, child);
        has_marks |= fpki_node_has_marks(mesh, child);
    }
    return is_right && has_marks == fpki_node_has_marks(mesh, index);
}

static const char *check_edge_marks(const fpk_mesh *mesh) {
    if (mesh->edge_marks == NULL || mesh->storage.nodes == NULL) {
        return NULL;
    }
    if (!has_right_flags(mesh, 0)) {
        return "a node's flag does not match the edge marks below it";
    }
    return fpki_mesh_any_near(mesh, (vec3d){0, 0, 0}, INFINITY, has_wrong_marks,
                              &(unmarked_edge){.mesh = mesh})
               ? "an edge has neither a mark nor a smooth twin"
               : NULL;
}

const char *fpki_mesh_validate(const fpk_mesh *mesh, const fpk_allocator *scratch) {
    const size_t seen_bytes = mesh->primitive_count / 8 + 1;
    validator state = {fpki_aabb_empty(), mesh, fpki_allocate(scratch, seen_bytes, 1), 0, 0, 0};
    if (state.seen == NULL) {
        return "the validator ran out of memory";
    }
    memset(state.seen, 0, seen_bytes);
    const fpki_bvh_validation validation = {.node_size = sizeof(fpki_wide_node),
                                            .array_length = mesh->storage.node_count,
                                            .node_count = fpki_mesh_nodes_in_use(mesh),
                                            .max_depth = FPKI_WIDE_BVH_MAX_DEPTH,
                                            .allows_empty_aabbs = mesh->deformable,
                                            .check_child = check_child,
                                            .context = &state};
    /* Queries see no BVH in a mesh of holes alone. */
    const bool has_only_holes = mesh->storage.count == 0 && mesh->storage.nodes != NULL;
    const fpki_bvh bvh =
        has_only_holes ? fpki_wide_bvh_make(mesh->storage.nodes) : mesh->storage.bvh;
    const char *fault = fpki_bvh_validate(&bvh, &validation);
    fpki_release(scratch, state.seen, seen_bytes, 1);
    fault = fault != NULL ? fault : check_totals(&state);
    if (mesh->deformation != NULL) {
        fault = fault != NULL ? fault : check_states(mesh, 0);
        fault = fault != NULL ? fault : check_free_nodes(mesh);
        fault = fault != NULL ? fault : check_gaps(mesh);
    }
    return fault != NULL ? fault : check_edge_marks(mesh);
}
