/* The nodes of a dynamic tree: their pool, their links, and their boxes. */
#include "bvh/dynamic_clusters.h"
#include "core/memory.h"

/* Nodes and their states share one block. */
enum { NODE_BYTES = sizeof(fpki_layered_node) + sizeof(fpki_node_state) };

bool fpki_nodes_reserve(fpki_dynamic_bvh *bvh, size_t count) {
    const size_t needed = bvh->node_count + count;
    if (needed <= bvh->node_capacity) {
        return true;
    }
    const size_t amortised = bvh->node_capacity + (size_t)bvh->node_capacity / 4;
    const size_t capacity = needed > amortised ? needed : amortised;
    fpki_layered_node *nodes = capacity <= FPKI_LEAF_BIT / FPKI_LAYERED_UNITS
                                   ? fpki_allocate(&bvh->allocator, capacity, NODE_BYTES)
                                   : NULL;
    if (nodes == NULL) {
        return false;
    }
    fpki_node_state *states = (fpki_node_state *)(nodes + capacity);
    if (bvh->node_end > 0) {
        memcpy(nodes, bvh->nodes, bvh->node_end * sizeof *nodes);
        memcpy(states, bvh->states, bvh->node_end * sizeof *states);
    }
    fpki_nodes_release(bvh);
    bvh->nodes = nodes;
    bvh->states = states;
    bvh->node_capacity = (uint32_t)capacity;
    bvh->bvh.nodes = nodes;
    return true;
}

void fpki_nodes_release(fpki_dynamic_bvh *bvh) {
    fpki_release(&bvh->allocator, bvh->nodes, bvh->node_capacity, NODE_BYTES);
}

uint32_t fpki_node_allocate(fpki_dynamic_bvh *bvh, uint32_t cluster) {
    uint32_t node = bvh->free_node;
    if (node != FPKI_NONE) {
        bvh->free_node = bvh->states[node].parent;
    } else {
        node = bvh->node_end++;
    }
    fpki_node_clear(&bvh->nodes[node].node);
    memset(bvh->nodes[node].layers, 0, sizeof bvh->nodes[node].layers);
    bvh->states[node] = (fpki_node_state){.parent = FPKI_NO_LOCATION, .cluster = cluster};
    bvh->node_count++;
    bvh->clusters[cluster].node_count++;
    return node;
}

void fpki_node_free(fpki_dynamic_bvh *bvh, uint32_t node) {
    fpki_node_state *state = &bvh->states[node];
    fpki_cluster *cluster = &bvh->clusters[state->cluster];
    if (state->parent != FPKI_NO_LOCATION) {
        fpki_clear_child(bvh, state->parent);
    }
    if (cluster->root == node) {
        cluster->root = FPKI_NONE;
        bvh->clusters[FPKI_TOP_CLUSTER].degradation += FPKI_DEGRADATION_PER_EDIT;
    }
    cluster->node_count--;
    bvh->node_count--;
    *state = (fpki_node_state){.parent = bvh->free_node, .cluster = FPKI_NONE};
    bvh->free_node = node;
}

static uint32_t layers_below(const fpki_layered_node *node) {
    uint32_t layers = 0;
    for (size_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        layers |= node->layers[lane];
    }
    return layers;
}

void fpki_set_child(fpki_dynamic_bvh *bvh, fpki_location place, fpki_node_ref ref,
                    fpki_aabb bounds) {
    fpki_layered_node *parent = &bvh->nodes[place / FPKI_BVH_WIDTH];
    const uint32_t lane = place % FPKI_BVH_WIDTH;
    fpki_set_child_aabb(&parent->node, lane, bounds);
    parent->node.children[lane] = ref;
    if (fpki_is_node(ref)) {
        const uint32_t child = fpki_dynamic_node_index(ref);
        parent->layers[lane] = layers_below(&bvh->nodes[child]);
        bvh->states[child].parent = place;
        bvh->states[place / FPKI_BVH_WIDTH].dirty_lanes |=
            (uint8_t)(bvh->states[child].dirty << lane);
    } else {
        parent->layers[lane] = 1U << fpki_proxy_layer(ref);
        bvh->locations[fpki_proxy_slot(ref)] = place;
    }
    fpki_mark_dirty(bvh, place / FPKI_BVH_WIDTH);
}

void fpki_clear_child(fpki_dynamic_bvh *bvh, fpki_location place) {
    fpki_layered_node *node = &bvh->nodes[place / FPKI_BVH_WIDTH];
    fpki_set_child_aabb(&node->node, place % FPKI_BVH_WIDTH, fpki_aabb_empty());
    node->node.children[place % FPKI_BVH_WIDTH] = FPKI_EMPTY_REF;
    node->layers[place % FPKI_BVH_WIDTH] = 0;
    fpki_mark_dirty(bvh, place / FPKI_BVH_WIDTH);
}

/* Growth is a share, so that one huge object cannot hide the drift of small ones. */
static void record_growth(fpki_dynamic_bvh *bvh, fpki_node_state *state, fpki_aabb bounds) {
    const float extent_sum = fpki_aabb_extent_sum(bounds);
    if (state->built_extent_sum == 0) {
        state->built_extent_sum = extent_sum;
    }
    const float most = 16;
    const float ratio =
        extent_sum < most * state->built_extent_sum ? extent_sum / state->built_extent_sum : most;
    const float growth = ratio > 1 ? ratio - 1 : 0;
    bvh->clusters[state->cluster].degradation += growth - state->growth;
    state->growth = growth;
}

FPKI_INLINE void prefetch_stale_children(const fpki_dynamic_bvh *bvh, uint32_t node) {
    for (uint32_t lanes = bvh->states[node].dirty_lanes; lanes != 0; lanes &= lanes - 1) {
        const fpki_node_ref ref = bvh->nodes[node].node.children[fpki_lowest_bit(lanes)];
        if (fpki_is_node(ref)) {
            fpki_prefetch_bytes(&bvh->nodes[fpki_dynamic_node_index(ref)],
                                sizeof(fpki_layered_node));
            fpki_prefetch(&bvh->states[fpki_dynamic_node_index(ref)]);
        }
    }
}

bool fpki_refit(fpki_dynamic_bvh *bvh, uint32_t node) {
    fpki_layered_node *self = &bvh->nodes[node];
    fpki_node_state *state = &bvh->states[node];
    prefetch_stale_children(bvh, node);
    for (uint32_t lanes = state->dirty_lanes; lanes != 0; lanes &= lanes - 1) {
        const fpki_node_ref ref = self->node.children[fpki_lowest_bit(lanes)];
        if (fpki_is_node(ref)) {
            (void)fpki_refit(bvh, fpki_dynamic_node_index(ref));
        }
    }
    const uint32_t layers = layers_below(self);
    if (layers == 0) {
        bvh->cell_misfit +=
            state->cluster != FPKI_TOP_CLUSTER && bvh->clusters[state->cluster].root == node;
        fpki_node_free(bvh, node);
        return false;
    }
    const fpki_aabb bounds = fpki_node_aabb(&self->node);
    state->dirty_lanes = 0;
    state->dirty = false;
    record_growth(bvh, state, bounds);
    if (state->parent != FPKI_NO_LOCATION) {
        fpki_layered_node *parent = &bvh->nodes[state->parent / FPKI_BVH_WIDTH];
        fpki_set_child_aabb(&parent->node, state->parent % FPKI_BVH_WIDTH, bounds);
        parent->layers[state->parent % FPKI_BVH_WIDTH] = layers;
    }
    if (state->cluster != FPKI_TOP_CLUSTER && bvh->clusters[state->cluster].root == node) {
        fpki_cluster_review(bvh, state->cluster, bounds);
    }
    return true;
}
