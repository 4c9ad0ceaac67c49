/* The nodes of a dynamic tree: their pool, their links, and their boxes. */
#include "bvh/dynamic_clusters.h"
#include "core/memory.h"

/* Nodes and their states share one block. */
enum { NODE_BYTES = sizeof(fpki_layered_node) + sizeof(fpki_node_state) };

bool fpki_nodes_reserve(fpki_dynamic *tree, size_t count) {
    const size_t needed = tree->node_count + count;
    if (needed <= tree->node_capacity) {
        return true;
    }
    const size_t amortised = tree->node_capacity + (size_t)tree->node_capacity / 4;
    const size_t capacity = needed > amortised ? needed : amortised;
    fpki_layered_node *nodes = capacity <= FPKI_LEAF / FPKI_LAYERED_UNITS
                                   ? fpki_allocate(&tree->allocator, capacity, NODE_BYTES)
                                   : NULL;
    if (nodes == NULL) {
        return false;
    }
    fpki_node_state *states = (fpki_node_state *)(nodes + capacity);
    if (tree->node_end > 0) {
        memcpy(nodes, tree->nodes, tree->node_end * sizeof *nodes);
        memcpy(states, tree->states, tree->node_end * sizeof *states);
    }
    fpki_nodes_release(tree);
    tree->nodes = nodes;
    tree->states = states;
    tree->node_capacity = (uint32_t)capacity;
    tree->tree.nodes = nodes;
    return true;
}

void fpki_nodes_release(fpki_dynamic *tree) {
    fpki_release(&tree->allocator, tree->nodes, tree->node_capacity, NODE_BYTES);
}

uint32_t fpki_node_take(fpki_dynamic *tree, uint32_t cluster) {
    uint32_t node = tree->free_node;
    if (node != FPKI_NONE) {
        tree->free_node = tree->states[node].parent;
    } else {
        node = tree->node_end++;
    }
    fpki_node_clear(&tree->nodes[node].node);
    memset(tree->nodes[node].layers, 0, sizeof tree->nodes[node].layers);
    tree->states[node] = (fpki_node_state){.parent = FPKI_NOWHERE, .cluster = cluster};
    tree->node_count++;
    tree->clusters[cluster].node_count++;
    return node;
}

void fpki_node_drop(fpki_dynamic *tree, uint32_t node) {
    fpki_node_state *state = &tree->states[node];
    fpki_cluster *cluster = &tree->clusters[state->cluster];
    if (state->parent != FPKI_NOWHERE) {
        fpki_clear_lane(tree, state->parent);
    }
    if (cluster->root == node) {
        cluster->root = FPKI_NONE;
        tree->clusters[FPKI_TOP].wear += FPKI_TRAFFIC_WEAR;
    }
    cluster->node_count--;
    tree->node_count--;
    *state = (fpki_node_state){.parent = tree->free_node, .cluster = FPKI_NONE};
    tree->free_node = node;
}

static uint32_t layers_below(const fpki_layered_node *node) {
    uint32_t layers = 0;
    for (size_t lane = 0; lane < FPKI_WIDTH; lane++) {
        layers |= node->layers[lane];
    }
    return layers;
}

void fpki_hang(fpki_dynamic *tree, fpki_place place, fpki_link link, fpki_bounds bounds) {
    fpki_layered_node *parent = &tree->nodes[place / FPKI_WIDTH];
    const uint32_t lane = place % FPKI_WIDTH;
    fpki_lane_set_bounds(&parent->node, lane, bounds);
    parent->node.links[lane] = link;
    if (fpki_is_node(link)) {
        const uint32_t child = fpki_linked_node(link);
        parent->layers[lane] = layers_below(&tree->nodes[child]);
        tree->states[child].parent = place;
        tree->states[place / FPKI_WIDTH].stale_lanes |=
            (uint8_t)(tree->states[child].stale << lane);
    } else {
        parent->layers[lane] = 1U << fpki_id_layer(link);
        tree->places[fpki_id_slot(link)] = place;
    }
    fpki_mark_stale(tree, place / FPKI_WIDTH);
}

void fpki_clear_lane(fpki_dynamic *tree, fpki_place place) {
    fpki_layered_node *node = &tree->nodes[place / FPKI_WIDTH];
    fpki_lane_set_bounds(&node->node, place % FPKI_WIDTH, fpki_bounds_empty());
    node->node.links[place % FPKI_WIDTH] = FPKI_NO_LINK;
    node->layers[place % FPKI_WIDTH] = 0;
    fpki_mark_stale(tree, place / FPKI_WIDTH);
}

/* Growth is a share, so that one huge object cannot hide the drift of small ones. */
static void record_growth(fpki_dynamic *tree, fpki_node_state *state, fpki_bounds bounds) {
    const float girth = fpki_bounds_girth(bounds);
    if (state->built_girth == 0) {
        state->built_girth = girth;
    }
    const float most = 16;
    const float ratio = girth < most * state->built_girth ? girth / state->built_girth : most;
    const float growth = ratio > 1 ? ratio - 1 : 0;
    tree->clusters[state->cluster].wear += growth - state->growth;
    state->growth = growth;
}

FPKI_INLINE void prefetch_stale_children(const fpki_dynamic *tree, uint32_t node) {
    for (uint32_t lanes = tree->states[node].stale_lanes; lanes != 0; lanes &= lanes - 1) {
        const fpki_link link = tree->nodes[node].node.links[fpki_lowest_bit(lanes)];
        if (fpki_is_node(link)) {
            fpki_prefetch_bytes(&tree->nodes[fpki_linked_node(link)], sizeof(fpki_layered_node));
            fpki_prefetch(&tree->states[fpki_linked_node(link)]);
        }
    }
}

bool fpki_refit(fpki_dynamic *tree, uint32_t node) {
    fpki_layered_node *self = &tree->nodes[node];
    fpki_node_state *state = &tree->states[node];
    prefetch_stale_children(tree, node);
    for (uint32_t lanes = state->stale_lanes; lanes != 0; lanes &= lanes - 1) {
        const fpki_link link = self->node.links[fpki_lowest_bit(lanes)];
        if (fpki_is_node(link)) {
            (void)fpki_refit(tree, fpki_linked_node(link));
        }
    }
    const uint32_t layers = layers_below(self);
    if (layers == 0) {
        tree->churn += state->cluster != FPKI_TOP && tree->clusters[state->cluster].root == node;
        fpki_node_drop(tree, node);
        return false;
    }
    const fpki_bounds bounds = fpki_node_bounds(&self->node);
    state->stale_lanes = 0;
    state->stale = false;
    record_growth(tree, state, bounds);
    if (state->parent != FPKI_NOWHERE) {
        fpki_layered_node *parent = &tree->nodes[state->parent / FPKI_WIDTH];
        fpki_lane_set_bounds(&parent->node, state->parent % FPKI_WIDTH, bounds);
        parent->layers[state->parent % FPKI_WIDTH] = layers;
    }
    if (state->cluster != FPKI_TOP && tree->clusters[state->cluster].root == node) {
        fpki_cluster_review(tree, state->cluster, bounds);
    }
    return true;
}
