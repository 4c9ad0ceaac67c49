#include "bvh/dynamic_refit.h"

#include "bvh/dynamic_clusters.h"
#include "bvh/dynamic_nodes.h"

/* A cluster whose extent sum has grown by this factor no longer fits its cell. */
#define MISFIT_GROWTH 1.5F

/* Growth is relative to each node, so that one huge object cannot mask the drift of small ones. */
static void record_growth(fpki_dynamic_bvh *bvh, fpki_node_state *state, fpki_aabb bounds) {
    const float sum = fpki_aabb_extent_sum(bounds);
    if (state->built_extent_sum == 0) {
        state->built_extent_sum = sum;
    }
    const float max_ratio = 16;
    const float ratio =
        sum < max_ratio * state->built_extent_sum ? sum / state->built_extent_sum : max_ratio;
    const float growth = ratio > 1 ? ratio - 1 : 0;
    bvh->clusters[state->cluster].degradation += growth - state->growth;
    state->growth = growth;
}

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

FPKI_INLINE void prefetch_dirty_children(const fpki_dynamic_bvh *bvh, uint32_t node) {
    for (uint32_t lanes = bvh->states[node].dirty_lanes; lanes != 0; lanes &= lanes - 1) {
        const fpki_node_ref child = bvh->nodes[node].node.children[fpki_lowest_bit(lanes)];
        if (fpki_is_node(child)) {
            const uint32_t index = fpki_dynamic_node_index(child);
            fpki_prefetch_bytes(&bvh->nodes[index], sizeof(fpki_layered_node));
            fpki_prefetch(&bvh->states[index]);
        }
    }
}

bool fpki_refit(fpki_dynamic_bvh *bvh, uint32_t node) {
    fpki_layered_node *self = &bvh->nodes[node];
    fpki_node_state *state = &bvh->states[node];
    prefetch_dirty_children(bvh, node);
    for (uint32_t lanes = state->dirty_lanes; lanes != 0; lanes &= lanes - 1) {
        const fpki_node_ref child = self->node.children[fpki_lowest_bit(lanes)];
        if (fpki_is_node(child)) {
            (void)fpki_refit(bvh, fpki_dynamic_node_index(child));
        }
    }
    const bool is_cluster_root =
        state->cluster != FPKI_TOP_CLUSTER && bvh->clusters[state->cluster].root == node;
    const uint32_t layers = fpki_layers_below(self);
    if (layers == 0) {
        bvh->cell_misfit += is_cluster_root;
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
    if (is_cluster_root) {
        review_cluster(bvh, state->cluster, bounds);
    }
    return true;
}
