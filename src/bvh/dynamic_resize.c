#include "bvh/dynamic_resize.h"

#include "bvh/dynamic_bvh.h"

enum {
    /* A build takes a node for seven proxies. Insertions leave nodes half empty until their cluster
     * is rebuilt, and then take up to one for four. */
    NODES_PER_TEN_PROXIES = 3,
    /* A cluster has about 350 proxies, but new cells add clusters while the old ones drain. */
    PROXIES_PER_CLUSTER = 128,
    PROXIES_PER_CELL = 64,
    /* A rebuild asks for this many nodes and clusters more than it ends with. */
    EXTRA_NODES = 128,
    EXTRA_CLUSTERS = 8
};

static fpki_array_sizes sizes_for(uint32_t proxy_count) {
    if (proxy_count == 0) {
        return (fpki_array_sizes){0};
    }
    return (fpki_array_sizes){proxy_count / 10 * NODES_PER_TEN_PROXIES + EXTRA_NODES,
                              proxy_count / PROXIES_PER_CLUSTER + EXTRA_CLUSTERS,
                              proxy_count / PROXIES_PER_CELL + 2 * EXTRA_CLUSTERS};
}

static bool is_within(fpki_array_sizes sizes, fpki_array_sizes limits) {
    return sizes.nodes <= limits.nodes && sizes.clusters <= limits.clusters &&
           sizes.cells <= limits.cells;
}

/* Returns the most that the arrays may keep. */
static fpki_array_sizes size_limits(const fpki_dynamic_bvh *bvh, uint32_t room) {
    return sizes_for(room > 0 ? room : bvh->count + bvh->pending_count);
}

bool fpki_dynamic_bvh_fits(const fpki_dynamic_bvh *bvh, uint32_t room) {
    const fpki_array_sizes capacities = {bvh->node_capacity, bvh->cluster_capacity,
                                         bvh->cell_capacity};
    const bool is_tight = bvh->node_capacity <= bvh->node_end + bvh->node_end / FPKI_GROWN_SLACK;
    return is_within(sizes_for(room), capacities) &&
           is_within(capacities, size_limits(bvh, room)) && (room > 0 || is_tight);
}

static void add_leaves(fpki_dynamic_bvh *bvh, const fpki_bvh_node *node) {
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        if (fpki_is_leaf(node->children[lane])) {
            fpki_dynamic_bvh_add(bvh, fpki_child_aabb(node, lane),
                                 node->children[lane] & ~FPKI_LEAF_BIT);
        }
    }
}

/* Removals leave the nodes that are in use scattered over the array, so only a new BVH is small. */
static bool copy_as_pending(fpki_dynamic_bvh *bvh, const fpki_dynamic_bvh *from, uint32_t room) {
    const fpki_dynamic_bvh empty = *bvh;
    if (!fpki_copy_arrays(bvh, &empty, sizes_for(room)) ||
        !fpki_reserve_pending(bvh, (size_t)from->count + from->pending_count)) {
        return false;
    }
    for (uint32_t index = 0; index < from->node_end; index++) {
        if (from->states[index].cluster != FPKI_NONE) {
            add_leaves(bvh, &from->nodes[index].node);
        }
    }
    for (uint32_t i = 0; i < from->pending_count; i++) {
        fpki_dynamic_bvh_add(bvh, f32x8_load(&from->pending[i]), from->pending[i].id);
    }
    if (from->edits > 0) { /* until the owner's next commit, only the bounds of the last are read */
        bvh->edits += from->edits;
        bvh->committed = from->committed;
        bvh->committed.nodes = bvh->nodes;
    }
    return true;
}

bool fpki_dynamic_bvh_copy(fpki_dynamic_bvh *bvh, uint32_t room) {
    const fpki_dynamic_bvh from = *bvh;
    fpki_dynamic_bvh_init(bvh, &from.allocator, &from.jobs);
    bvh->locations = from.locations;
    const fpki_array_sizes used = {from.node_end, from.cluster_end, from.cell_count};
    return is_within(used, size_limits(&from, room))
               ? fpki_copy_arrays(bvh, &from, room > 0 ? sizes_for(room) : used)
               : copy_as_pending(bvh, &from, room);
}
