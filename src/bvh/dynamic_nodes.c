#include "bvh/dynamic_nodes.h"

#include "core/assert.h"

uint32_t fpki_node_allocate_chain(fpki_dynamic_bvh *bvh, uint32_t cluster, uint32_t count) {
    FPKI_ASSERT(bvh->node_count + count <= bvh->node_capacity);
    uint32_t first = FPKI_NONE;
    uint32_t *link = &first;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t node = bvh->free_node;
        if (node != FPKI_NONE) {
            bvh->free_node = bvh->states[node].parent;
        } else {
            node = bvh->node_end++;
        }
        *link = node;
        link = &bvh->states[node].parent;
    }
    *link = FPKI_NONE;
    bvh->node_count += count;
    bvh->clusters[cluster].node_count += count;
    return first;
}

uint32_t fpki_node_allocate(fpki_dynamic_bvh *bvh, uint32_t cluster) {
    const uint32_t node = fpki_node_allocate_chain(bvh, cluster, 1);
    fpki_node_clear(&bvh->nodes[node].node);
    memset(bvh->nodes[node].layers, 0, sizeof bvh->nodes[node].layers);
    bvh->states[node] =
        (fpki_node_state){.parent = FPKI_NO_LOCATION, .cluster = cluster, .tags = bvh->common_tags};
    return node;
}

void fpki_node_free(fpki_dynamic_bvh *bvh, uint32_t node) {
    fpki_node_state *state = &bvh->states[node];
    FPKI_ASSERT(state->cluster != FPKI_NONE);
    fpki_cluster *cluster = &bvh->clusters[state->cluster];
    if (state->parent != FPKI_NO_LOCATION) {
        fpki_clear_child(bvh, state->parent);
    }
    if (cluster->root == node) {
        cluster->root = FPKI_NONE;
        cluster->is_in_top_plan = false;
        bvh->clusters[FPKI_TOP_CLUSTER].degradation += FPKI_DEGRADATION_PER_NODE;
    }
    cluster->node_count--;
    bvh->node_count--;
    *state = (fpki_node_state){.parent = bvh->free_node, .cluster = FPKI_NONE};
    bvh->free_node = node;
}

/* Resets the tags of a node whose children have changed, and of the path above it. */
static void reset_tags(fpki_dynamic_bvh *bvh, uint32_t node) {
    for (fpki_node_state *state = &bvh->states[node]; state->tags != bvh->common_tags;) {
        state->tags = bvh->common_tags;
        if (state->parent != FPKI_NO_LOCATION) {
            state = &bvh->states[state->parent / FPKI_BVH_WIDTH];
        }
    }
}

void fpki_set_child(fpki_dynamic_bvh *bvh, fpki_location location, fpki_node_ref child,
                    fpki_aabb bounds) {
    const uint32_t index = location / FPKI_BVH_WIDTH;
    const uint32_t lane = location % FPKI_BVH_WIDTH;
    FPKI_ASSERT(index < bvh->node_end);
    fpki_layered_node *parent = &bvh->nodes[index];
    fpki_set_child_aabb(&parent->node, lane, bounds);
    parent->node.children[lane] = child;
    if (fpki_is_node(child)) {
        const uint32_t child_index = fpki_dynamic_node_index(child);
        parent->layers[lane] = fpki_layers_below(&bvh->nodes[child_index]);
        bvh->states[child_index].parent = location;
        bvh->states[index].dirty_lanes |= (uint8_t)(bvh->states[child_index].dirty << lane);
    } else {
        parent->layers[lane] = 1U << fpki_proxy_layer(child);
        bvh->locations[fpki_proxy_slot(child)] = location;
    }
    fpki_mark_dirty(bvh, index);
    reset_tags(bvh, index);
}

void fpki_clear_child(fpki_dynamic_bvh *bvh, fpki_location location) {
    const uint32_t lane = location % FPKI_BVH_WIDTH;
    fpki_layered_node *parent = &bvh->nodes[location / FPKI_BVH_WIDTH];
    fpki_set_child_aabb(&parent->node, lane, fpki_aabb_empty());
    parent->node.children[lane] = FPKI_EMPTY_REF;
    parent->layers[lane] = 0;
    fpki_mark_dirty(bvh, location / FPKI_BVH_WIDTH);
    reset_tags(bvh, location / FPKI_BVH_WIDTH);
}
