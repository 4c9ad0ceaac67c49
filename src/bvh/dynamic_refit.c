#include "bvh/dynamic_refit.h"

#include "bvh/dynamic_clusters.h"
#include "bvh/dynamic_nodes.h"

enum { MAX_LISTED_NODES = 128 };

/* A cluster whose extent sum has grown by this factor no longer fits its cell. */
#define MISFIT_GROWTH 1.5F

static void review_cluster(fpki_dynamic_bvh *bvh, uint32_t cluster, fpki_aabb bounds) {
    fpki_cluster *self = &bvh->clusters[cluster];
    /* Proxies that move together leave the nodes' sizes unchanged, so a cluster is also rebuilt
     * when it leaves the AABB that it was built in. */
    const fpki_aabb allowed =
        f32x8_add(f32x8_load(&self->built_bounds), f32x8_splat(self->reinsert_distance));
    if (fpki_degradation_exceeds(self, 1) || !fpki_aabb_contains(allowed, bounds)) {
        fpki_cluster_queue_rebuild(bvh, cluster);
    }
    const float sum = fpki_aabb_extent_sum(bounds);
    if (sum > MISFIT_GROWTH * self->reviewed_extent_sum) {
        bvh->cell_misfit += self->reviewed_extent_sum > 0;
        self->reviewed_extent_sum = sum;
    }
}

/* Replaces a node whose only child is a proxy with that proxy. Returns false for any other node. */
FPKI_INLINE bool collapse(fpki_dynamic_bvh *bvh, uint32_t index) {
    const fpki_bvh_node *node = &bvh->nodes[index].node;
    const uint32_t lanes = fpki_used_lanes(node);
    if (!FPKI_UNLIKELY((lanes & (lanes - 1)) == 0) ||
        fpki_is_node(node->children[fpki_lowest_bit(lanes)])) {
        return false;
    }
    const fpki_node_state state = bvh->states[index];
    const fpki_node_ref leaf = node->children[fpki_lowest_bit(lanes)];
    const fpki_aabb bounds = fpki_child_aabb(node, fpki_lowest_bit(lanes));
    bvh->clusters[state.cluster].degradation -= state.growth + FPKI_DEGRADATION_PER_NODE;
    fpki_node_free(bvh, index);
    fpki_set_child(bvh, state.parent, leaf, bounds);
    return true;
}

/* Refits one node, whose children are done. */
FPKI_INLINE bool refit_node(fpki_dynamic_bvh *bvh, uint32_t node) {
    fpki_layered_node *self = &bvh->nodes[node];
    fpki_node_state *state = &bvh->states[node];
    const bool is_cluster_root =
        state->cluster != FPKI_TOP_CLUSTER && bvh->clusters[state->cluster].root == node;
    const uint32_t layers = fpki_layers_below(self);
    if (layers == 0) {
        bvh->cell_misfit += is_cluster_root;
        fpki_node_free(bvh, node);
        return false;
    }
    if (!is_cluster_root && collapse(bvh, node)) {
        return false;
    }
    const fpki_aabb bounds = fpki_node_aabb(&self->node);
    state->dirty_lanes = 0;
    state->dirty = false;
    fpki_record_growth(bvh, state, bounds);
    if (state->parent != FPKI_NO_LOCATION) {
        fpki_layered_node *parent = &bvh->nodes[state->parent / FPKI_BVH_WIDTH];
        fpki_set_child_aabb(&parent->node, state->parent % FPKI_BVH_WIDTH, bounds);
        parent->layers[state->parent % FPKI_BVH_WIDTH] = layers;
    }
    if (is_cluster_root) {
        review_cluster(bvh, state->cluster, bounds);
    }
    return true;
}

/* Lists the dirty children of a node at *end, prefetches them, and returns the new end. */
FPKI_INLINE uint32_t *list_dirty_children(const fpki_dynamic_bvh *bvh, uint32_t node,
                                          uint32_t *end) {
    const fpki_node_ref *children = bvh->nodes[node].node.children;
    for (uint32_t lanes = bvh->states[node].dirty_lanes; lanes != 0; lanes &= lanes - 1) {
        const fpki_node_ref child = children[fpki_lowest_bit(lanes)];
        if (fpki_is_node(child)) {
            const uint32_t index = fpki_dynamic_node_index(child);
            fpki_prefetch_bytes(&bvh->nodes[index], sizeof(fpki_layered_node));
            fpki_prefetch(&bvh->states[index]);
            *end++ = index;
        }
    }
    return end;
}

/* Lists the dirty nodes breadth-first, so that their cache misses overlap, and refits them
 * backwards. The subtrees that do not fit the list each get a list of their own. */
bool fpki_refit(fpki_dynamic_bvh *bvh, uint32_t node) {
    uint32_t list[MAX_LISTED_NODES + FPKI_BVH_WIDTH];
    list[0] = node;
    uint32_t *end = list + 1;
    uint32_t *next = list;
    while (next < end && end < list + MAX_LISTED_NODES) {
        end = list_dirty_children(bvh, *next++, end);
    }
    for (const uint32_t *subtree = next; subtree < end; subtree++) {
        (void)fpki_refit(bvh, *subtree);
    }
    bool is_kept = true;
    while (next > list) {
        is_kept = refit_node(bvh, *--next);
    }
    return is_kept;
}
