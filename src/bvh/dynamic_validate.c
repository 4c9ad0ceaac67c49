#include "bvh/dynamic_validate.h"

#include "bvh/dynamic_nodes.h"
#include "bvh/validate.h"

typedef struct validator {
    const fpki_dynamic_bvh *bvh;
    uint32_t slot_count;
    uint32_t proxy_count;
} validator;

/* A proxy has one location, so a second leaf for the same slot fails this check. */
static const char *check_proxy(validator *state, fpki_node_ref leaf, fpki_location location,
                               uint32_t layers) {
    const uint32_t slot = fpki_proxy_slot(leaf);
    state->proxy_count++;
    if (slot >= state->slot_count || state->bvh->locations[slot] != location) {
        return "a proxy's location is not its leaf";
    }
    return layers == 1U << fpki_proxy_layer(leaf) ? NULL : "a leaf's layer mask is wrong";
}

static const char *check_inner_node(const fpki_dynamic_bvh *bvh, uint32_t index,
                                    fpki_location location, uint32_t layers) {
    const fpki_node_state *state = &bvh->states[index];
    const uint32_t parent_cluster = bvh->states[location / FPKI_BVH_WIDTH].cluster;
    if (state->parent != location) {
        return "a node's parent link is wrong";
    }
    if (state->dirty) {
        return "a node is still dirty";
    }
    if (state->cluster != parent_cluster &&
        (parent_cluster != FPKI_TOP_CLUSTER || state->cluster >= bvh->cluster_end ||
         bvh->clusters[state->cluster].root != index)) {
        return "a node is in the wrong cluster";
    }
    return layers == fpki_layers_below(&bvh->nodes[index]) ? NULL : "a node's layer mask is wrong";
}

static const char *check_child(void *context, const fpki_bvh_node *node, uint32_t lane) {
    validator *state = context;
    const uint32_t index = (uint32_t)((const fpki_layered_node *)node - state->bvh->nodes);
    const fpki_location location = index * FPKI_BVH_WIDTH + lane;
    const fpki_node_ref child = node->children[lane];
    const uint32_t layers = fpki_node_layers(node)[lane];
    return fpki_is_node(child)
               ? check_inner_node(state->bvh, fpki_dynamic_node_index(child), location, layers)
               : check_proxy(state, child, location, layers);
}

typedef struct cluster_totals {
    uint32_t proxies, nodes, depth;
    bool has_layers_in_empty_lane;
} cluster_totals;

static void add_up_subtree(const fpki_dynamic_bvh *bvh, uint32_t cluster, uint32_t index,
                           uint32_t depth, cluster_totals *totals) {
    totals->nodes++;
    totals->depth = depth > totals->depth ? depth : totals->depth;
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        const fpki_node_ref child = bvh->nodes[index].node.children[lane];
        totals->proxies += fpki_is_leaf(child);
        totals->has_layers_in_empty_lane |=
            child == FPKI_EMPTY_REF && bvh->nodes[index].layers[lane] != 0;
        if (fpki_is_cluster_node(bvh, cluster, child)) {
            add_up_subtree(bvh, cluster, fpki_dynamic_node_index(child), depth + 1, totals);
        }
    }
}

static const char *check_cluster(const fpki_dynamic_bvh *bvh, uint32_t cluster) {
    const fpki_cluster *self = &bvh->clusters[cluster];
    cluster_totals totals = {0};
    if (self->root != FPKI_NONE) {
        if (self->root >= bvh->node_end || bvh->states[self->root].cluster != cluster) {
            return "a cluster's root is not its own";
        }
        add_up_subtree(bvh, cluster, self->root, 1, &totals);
    }
    if (totals.depth > (cluster == FPKI_TOP_CLUSTER ? FPKI_TOP_DEPTH : FPKI_CLUSTER_DEPTH)) {
        return "a cluster is too deep";
    }
    if (totals.has_layers_in_empty_lane) {
        return "an empty lane has a layer mask";
    }
    return totals.proxies == self->count && totals.nodes == self->node_count
               ? NULL
               : "a cluster's counts are wrong";
}

const char *fpki_dynamic_bvh_validate(const fpki_dynamic_bvh *bvh, uint32_t slot_count) {
    if (bvh->edits > 0 || bvh->pending_count > 0 || bvh->top_is_incomplete) {
        return "the BVH is not committed";
    }
    /* Queries skip a top root that has one child, so that node is in use but not reachable. */
    const uint32_t top_root =
        bvh->cluster_end > 0 ? bvh->clusters[FPKI_TOP_CLUSTER].root : FPKI_NONE;
    const bool skips_top_root =
        top_root != FPKI_NONE && bvh->committed.root != fpki_dynamic_node_ref(top_root);
    validator state = {bvh, slot_count, 0};
    const fpki_bvh_validation validation = {.node_size = sizeof(fpki_layered_node),
                                            .array_length = bvh->node_end,
                                            .node_count = bvh->node_count - skips_top_root,
                                            .max_depth = FPKI_BVH_MAX_DEPTH,
                                            .check_child = check_child,
                                            .context = &state};
    const char *fault = fpki_bvh_validate(&bvh->committed, &validation);
    for (uint32_t cluster = 0; cluster < bvh->cluster_end && fault == NULL; cluster++) {
        fault = check_cluster(bvh, cluster);
    }
    return fault == NULL && state.proxy_count != bvh->count ? "the proxy count is wrong" : fault;
}
