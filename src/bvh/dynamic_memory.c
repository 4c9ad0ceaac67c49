#include "bvh/dynamic_memory.h"

#include "core/jobs.h"
#include "core/memory.h"

/* The nodes and their states share one allocation. */
enum { NODE_BYTES = sizeof(fpki_layered_node) + sizeof(fpki_node_state) };

/* The array gets one spare node for every so many: fewer after a full build, since many scenes
 * never change, and more once it has had to grow. */
enum { BUILT_SLACK = 20, GROWN_SLACK = 8 };

/* A commit with no edits must leave the BVH fit for queries even if it fails. It keeps this many
 * clusters spare, so that the pending proxies can be put back with no allocation. */
static size_t spare_clusters(const fpki_dynamic_bvh *bvh, size_t proxy_count) {
    return bvh->edits == 0 ? proxy_count / FPKI_CLUSTER_SIZE + 1 : 0;
}

/* In a spare cluster every node adds seven lanes. Each cluster also takes a root, a node that is
 * partly filled, and a node of the top cluster. */
static size_t spare_nodes(const fpki_dynamic_bvh *bvh, size_t proxy_count) {
    const size_t clusters = spare_clusters(bvh, proxy_count);
    return clusters > 0 ? proxy_count / (FPKI_BVH_WIDTH - 1) + 3 * clusters : 0;
}

bool fpki_reserve_nodes(fpki_dynamic_bvh *bvh, size_t count) {
    const size_t needed = bvh->node_count + count + spare_nodes(bvh, bvh->pending_count);
    if (needed <= bvh->node_capacity) {
        return true;
    }
    const size_t capacity = needed + needed / (bvh->node_end == 0 ? BUILT_SLACK : GROWN_SLACK);
    fpki_layered_node *nodes = capacity <= FPKI_LEAF_BIT / FPKI_LAYERED_UNITS
                                   ? fpki_allocate(&bvh->allocator, capacity, NODE_BYTES)
                                   : NULL;
    if (nodes == NULL) {
        return false;
    }
    fpki_node_state *states = (fpki_node_state *)(nodes + capacity);
    const fpki_copy copies[] = {{nodes, bvh->nodes, bvh->node_end * sizeof *nodes},
                                {states, bvh->states, bvh->node_end * sizeof *states}};
    fpki_copy_on_jobs(&bvh->jobs, copies, sizeof copies / sizeof copies[0]);
    fpki_release(&bvh->allocator, bvh->nodes, bvh->node_capacity, NODE_BYTES);
    bvh->nodes = nodes;
    bvh->states = states;
    bvh->node_capacity = (uint32_t)capacity;
    bvh->committed.nodes = nodes;
    return true;
}

bool fpki_reserve_clusters(fpki_dynamic_bvh *bvh, size_t count) {
    const size_t needed = bvh->cluster_end + count + spare_clusters(bvh, bvh->pending_count);
    fpki_cluster *clusters = fpki_grow(&bvh->allocator, bvh->clusters, &bvh->cluster_capacity,
                                       bvh->cluster_end, needed, sizeof *clusters);
    bvh->clusters = clusters != NULL ? clusters : bvh->clusters;
    return clusters != NULL;
}

bool fpki_reserve_cells(fpki_dynamic_bvh *bvh, size_t count) {
    fpki_cell *cells = fpki_grow(&bvh->allocator, bvh->cells, &bvh->cell_capacity, bvh->cell_count,
                                 bvh->cell_count + count, sizeof *cells);
    bvh->cells = cells != NULL ? cells : bvh->cells;
    return cells != NULL;
}

bool fpki_reserve_pending(fpki_dynamic_bvh *bvh, size_t count) {
    const size_t needed = bvh->pending_count + count;
    if (needed <= bvh->pending_capacity) {
        return true;
    }
    /* The list doubles, which wastes nothing for long, since a commit frees a large one. */
    fpki_prim_ref *pending =
        fpki_grow(&bvh->allocator, bvh->pending, &bvh->pending_capacity, bvh->pending_count,
                  needed + bvh->pending_count, sizeof *pending);
    bvh->pending = pending != NULL ? pending : bvh->pending;
    return pending != NULL;
}

bool fpki_reserve_for_dissolve(fpki_dynamic_bvh *bvh, size_t count) {
    return fpki_reserve_pending(bvh, count) && fpki_reserve_nodes(bvh, spare_nodes(bvh, count)) &&
           fpki_reserve_clusters(bvh, spare_clusters(bvh, count));
}

void fpki_release_pending(fpki_dynamic_bvh *bvh) {
    fpki_release(&bvh->allocator, bvh->pending, bvh->pending_capacity, sizeof(fpki_prim_ref));
    bvh->pending = NULL;
    bvh->pending_capacity = 0;
}

void fpki_dynamic_bvh_release(fpki_dynamic_bvh *bvh) {
    fpki_release(&bvh->allocator, bvh->nodes, bvh->node_capacity, NODE_BYTES);
    fpki_release(&bvh->allocator, bvh->clusters, bvh->cluster_capacity, sizeof(fpki_cluster));
    fpki_release(&bvh->allocator, bvh->cells, bvh->cell_capacity, sizeof(fpki_cell));
    fpki_release_pending(bvh);
}

uint64_t fpki_dynamic_bvh_bytes(const fpki_dynamic_bvh *bvh) {
    return (uint64_t)bvh->node_capacity * NODE_BYTES +
           (uint64_t)bvh->cluster_capacity * sizeof(fpki_cluster) +
           (uint64_t)bvh->cell_capacity * sizeof(fpki_cell) +
           (uint64_t)bvh->pending_capacity * sizeof(fpki_prim_ref);
}
