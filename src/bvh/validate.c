#include "bvh/validate.h"

#include "bvh/aabb.h"

typedef struct validator {
    const fpki_bvh *bvh;
    const fpki_bvh_validation *rules;
    uint32_t visited_count;
} validator;

static bool is_in_array(const validator *state, fpki_node_ref ref) {
    const uint64_t offset = (uint64_t)ref * FPKI_NODE_REF_UNIT;
    return offset % state->rules->node_size == 0 &&
           offset / state->rules->node_size < state->rules->array_length;
}

static const char *check_lane(const validator *state, const fpki_bvh_node *node, uint32_t lane,
                              fpki_aabb parent_bounds) {
    const fpki_node_ref ref = node->children[lane];
    const fpki_aabb bounds = fpki_child_aabb(node, lane);
    if (ref == FPKI_EMPTY_REF) {
        return fpki_aabb_contains(fpki_aabb_empty(), bounds) ? NULL : "an empty lane has an AABB";
    }
    if (f32x4_le(f32x4_splat(0), fpki_aabb_extents(bounds)) != 0xF &&
        !(state->rules->allows_empty_aabbs && fpki_aabb_contains(fpki_aabb_empty(), bounds))) {
        return "a child's AABB is empty or not a number";
    }
    if (!fpki_aabb_contains(parent_bounds, bounds)) {
        return "a child's AABB is not inside its parent's";
    }
    if (fpki_is_node(ref) && !is_in_array(state, ref)) {
        return "a reference is outside the node array";
    }
    return state->rules->check_child(state->rules->context, node, lane);
}

static const char *check_subtree(validator *state, fpki_node_ref ref, fpki_aabb bounds,
                                 uint32_t depth) {
    if (depth > state->rules->max_depth) {
        return "the BVH is too deep";
    }
    if (++state->visited_count > state->rules->node_count) {
        return "more nodes are reachable than are in use";
    }

    const char *fault = NULL;
    bool has_child = false;
    for (uint32_t i = 0; i < state->bvh->half_count * FPKI_BVH_WIDTH && fault == NULL; i++) {
        const fpki_bvh_node *node = fpki_node_at(state->bvh->nodes, ref) + i / FPKI_BVH_WIDTH;
        const uint32_t lane = i % FPKI_BVH_WIDTH;
        const fpki_node_ref child = node->children[lane];
        has_child |= child != FPKI_EMPTY_REF;
        fault = check_lane(state, node, lane, bounds);
        if (fault == NULL && fpki_is_node(child)) {
            fault = check_subtree(state, child, fpki_child_aabb(node, lane), depth + 1);
        }
    }
    return fault == NULL && !has_child ? "a node has no children" : fault;
}

const char *fpki_bvh_validate(const fpki_bvh *bvh, const fpki_bvh_validation *validation) {
    validator state = {bvh, validation, 0};
    if (bvh->root != FPKI_EMPTY_REF) {
        if (!fpki_is_node(bvh->root) || !is_in_array(&state, bvh->root)) {
            return "the root is outside the node array";
        }
        const fpki_aabb bounds = fpki_aabb_from_box(&bvh->bounds);
        if (!(fpki_aabb_max_abs_coord(bounds) <= bvh->max_abs_coord)) {
            return "max_abs_coord is too small for the bounds";
        }
        const char *fault = check_subtree(&state, bvh->root, bounds, 1);
        if (fault != NULL) {
            return fault;
        }
    }
    return state.visited_count == validation->node_count ? NULL : "a node in use is unreachable";
}
