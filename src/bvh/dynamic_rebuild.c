
#include "bvh/dynamic_rebuild.h"

#include "bvh/build.h"
#include "bvh/dynamic_cells.h"
#include "bvh/dynamic_clusters.h"
#include "bvh/dynamic_memory.h"
#include "bvh/dynamic_refit.h"
#include "core/jobs.h"
#include "core/memory.h"

/* A bottom node holds about six proxies. This estimate leaves room for the nodes above, and for
 * later insertions. */
enum { PROXIES_PER_NODE = 4 };

/* A cluster to build from a range of the pending list. */
typedef struct cluster_build {
    uint32_t cluster;
    fpki_prim_ref *prims;
    uint32_t count;
    fpki_bvh_node *nodes;
    uint32_t node_count;
} cluster_build;

/* Clusters that are built together, so that jobs can share them. The pending list is compacted as
 * their ranges leave it: it is final up to `kept`, and untouched from `unread` on. */
typedef struct rebuild_batch {
    fpki_dynamic_bvh *bvh;
    cluster_build builds[FPKI_REBUILD_BATCH_SIZE];
    uint32_t build_count;
    uint32_t kept, unread;
    fpki_bvh_node *scratch;
    uint32_t scratch_capacity;
} rebuild_batch;

static void run_builder(void *data, uint32_t i) {
    cluster_build *build = (cluster_build *)data + i;
    /* One level is left free for insertions. */
    const uint32_t depth =
        (build->cluster == FPKI_TOP_CLUSTER ? FPKI_TOP_DEPTH : FPKI_CLUSTER_DEPTH) - 1;
    const fpki_bvh_build_desc desc = {build->prims, build->count, FPKI_LEAF_SINGLE,
                                      depth,        {0},          build->nodes};
    build->node_count = fpki_builder()->build(&desc);
}

/* Keeps the unread proxies before `end` in the pending list, and updates their locations. */
static void keep_pending(rebuild_batch *batch, uint32_t end) {
    fpki_dynamic_bvh *bvh = batch->bvh;
    for (; batch->unread < end; batch->unread++, batch->kept++) {
        bvh->pending[batch->kept] = bvh->pending[batch->unread];
        bvh->locations[fpki_proxy_slot(bvh->pending[batch->kept].id)] =
            FPKI_PENDING_BIT | batch->kept;
    }
}

/* Runs the builder for each cluster, and reserves the nodes that attaching them will take. */
static bool build_into_scratch(rebuild_batch *batch) {
    size_t max_nodes = 0;
    for (uint32_t i = 0; i < batch->build_count; i++) {
        max_nodes += fpki_bvh_max_nodes(batch->builds[i].count, FPKI_LEAF_SINGLE);
    }
    fpki_bvh_node *nodes = fpki_grow(&batch->bvh->allocator, batch->scratch,
                                     &batch->scratch_capacity, 0, max_nodes, sizeof *nodes);
    if (nodes == NULL) {
        return false;
    }
    batch->scratch = nodes;
    for (uint32_t i = 0; i < batch->build_count; i++) {
        batch->builds[i].nodes = nodes;
        nodes += fpki_bvh_max_nodes(batch->builds[i].count, FPKI_LEAF_SINGLE);
    }
    fpki_for_each(&batch->bvh->jobs, batch->build_count, run_builder, batch->builds);
    size_t needed = 0;
    for (uint32_t i = 0; i < batch->build_count; i++) {
        needed += batch->builds[i].node_count + 1;
    }
    return fpki_reserve_nodes(batch->bvh, needed);
}

static bool flush_batch(rebuild_batch *batch) {
    if (batch->build_count > 0 && !build_into_scratch(batch)) {
        return false;
    }
    for (uint32_t i = 0; i < batch->build_count; i++) {
        const cluster_build *build = &batch->builds[i];
        fpki_cluster_attach_subtree(batch->bvh, build->cluster, build->nodes, build->count);
        keep_pending(batch, (uint32_t)(build->prims - batch->bvh->pending));
        batch->unread += build->count;
    }
    batch->build_count = 0;
    return true;
}

static bool queue_build(void *context, uint32_t cell, fpki_prim_ref *prims, uint32_t count) {
    rebuild_batch *batch = context;
    uint32_t cluster = 0;
    if (!fpki_cell_cluster(batch->bvh, cell, &cluster)) {
        return false;
    }
    batch->builds[batch->build_count++] = (cluster_build){cluster, prims, count, NULL, 0};
    /* Without jobs, each cluster is built at once, while its proxies are in the cache. */
    const bool is_parallel = batch->bvh->jobs.parallel_for != NULL;
    return (is_parallel && batch->build_count < FPKI_REBUILD_BATCH_SIZE) || flush_batch(batch);
}

/* Divides the cell, and queues builds for the pending proxies from `first` on, which all belong in
 * it. */
static bool queue_cell(rebuild_batch *batch, uint32_t cell, uint32_t first) {
    const fpki_cell_division division = {FPKI_CLUSTER_SIZE, queue_build, batch};
    return fpki_cell_divide(batch->bvh, cell, batch->bvh->pending + first,
                            batch->bvh->pending_count - first, &division);
}

static bool finish_batch(rebuild_batch *batch, bool queued) {
    const bool done = queued && flush_batch(batch);
    keep_pending(batch, batch->bvh->pending_count);
    batch->bvh->pending_count = batch->kept;
    fpki_release(&batch->bvh->allocator, batch->scratch, batch->scratch_capacity,
                 sizeof(fpki_bvh_node));
    return done;
}

/* Among the pending proxies from `first` on, moves those outside the cell to the front, and returns
 * where they end. */
static uint32_t partition_outsiders(fpki_dynamic_bvh *bvh, const fpki_cell *cell, uint32_t first) {
    for (uint32_t i = first; i < bvh->pending_count; i++) {
        if (!fpki_cell_contains(cell, &bvh->pending[i])) {
            const fpki_prim_ref outsider = bvh->pending[i];
            bvh->pending[i] = bvh->pending[first];
            bvh->pending[first++] = outsider;
        }
    }
    return first;
}

static bool queue_cluster(rebuild_batch *batch, uint32_t cluster) {
    fpki_dynamic_bvh *bvh = batch->bvh;
    const uint32_t cell = bvh->clusters[cluster].cell;
    const uint32_t first = bvh->pending_count;
    bvh->repair_budget -= bvh->clusters[cluster].count;
    fpki_cluster_dissolve(bvh, cluster);
    if (cell == FPKI_NONE) {
        fpki_cluster_free(bvh, cluster);
        bvh->retired_count--;
        return true;
    }
    return queue_cell(batch, cell, partition_outsiders(bvh, &bvh->cells[cell], first));
}

bool fpki_rebuild_clusters(fpki_dynamic_bvh *bvh, const uint32_t *clusters, uint32_t count) {
    uint32_t proxy_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        proxy_count += bvh->clusters[clusters[i]].count;
    }
    rebuild_batch batch = {.bvh = bvh, .kept = bvh->pending_count, .unread = bvh->pending_count};
    bool queued = fpki_reserve_for_dissolve(bvh, proxy_count);
    for (uint32_t i = 0; i < count; i++) {
        if (queued) {
            queued = queue_cluster(&batch, clusters[i]);
        } else {
            fpki_cluster_queue_rebuild(bvh, clusters[i]);
        }
    }
    return finish_batch(&batch, queued);
}

/* Makes every proxy pending, and discards all nodes, clusters and cells. */
static void dissolve_all(fpki_dynamic_bvh *bvh) {
    for (uint32_t cluster = FPKI_TOP_CLUSTER + 1; cluster < bvh->cluster_end; cluster++) {
        fpki_cluster_dissolve(bvh, cluster);
    }
    bvh->clusters[FPKI_TOP_CLUSTER] = (fpki_cluster){.root = FPKI_NONE};
    bvh->cluster_end = FPKI_TOP_CLUSTER + 1;
    bvh->node_end = bvh->node_count = bvh->cell_count = 0;
    bvh->rebuild_queue_length = bvh->retired_count = 0;
    bvh->free_node = bvh->free_cluster = FPKI_NONE;
    bvh->top_is_incomplete = true;
}

bool fpki_rebuild_all(fpki_dynamic_bvh *bvh) {
    if (!fpki_reserve_pending(bvh, bvh->count)) {
        return false;
    }
    dissolve_all(bvh);
    rebuild_batch batch = {.bvh = bvh};
    const bool queued = fpki_cells_reset(bvh) &&
                        fpki_reserve_nodes(bvh, bvh->pending_count / PROXIES_PER_NODE) &&
                        queue_cell(&batch, 0, 0);
    const bool done = finish_batch(&batch, queued);
    bvh->cell_misfit = 0;
    return done;
}

static uint32_t gather_cluster_roots(fpki_dynamic_bvh *bvh, fpki_prim_ref *prims) {
    uint32_t count = 0;
    for (uint32_t cluster = FPKI_TOP_CLUSTER + 1; cluster < bvh->cluster_end; cluster++) {
        const uint32_t root = bvh->clusters[cluster].root;
        if (root != FPKI_NONE && (!bvh->states[root].dirty || fpki_refit(bvh, root))) {
            fpki_prim_ref_set(&prims[count++], fpki_node_aabb(&bvh->nodes[root].node), root);
        }
    }
    return count;
}

bool fpki_rebuild_top(fpki_dynamic_bvh *bvh) {
    fpki_prim_ref *prims = fpki_allocate(&bvh->allocator, bvh->cluster_end, sizeof *prims);
    if (prims == NULL) {
        return false;
    }
    rebuild_batch batch = {.bvh = bvh, .build_count = 1};
    cluster_build *top = &batch.builds[0];
    *top = (cluster_build){FPKI_TOP_CLUSTER, prims, gather_cluster_roots(bvh, prims), NULL, 0};
    const bool built = top->count == 0 || build_into_scratch(&batch);
    if (built) {
        fpki_cluster_dissolve(bvh, FPKI_TOP_CLUSTER);
        if (top->count > 0) {
            fpki_cluster_attach_subtree(bvh, FPKI_TOP_CLUSTER, top->nodes, top->count);
        }
        bvh->top_is_incomplete = false;
    }
    fpki_release(&bvh->allocator, batch.scratch, batch.scratch_capacity, sizeof(fpki_bvh_node));
    fpki_release(&bvh->allocator, prims, bvh->cluster_end, sizeof *prims);
    return built;
}
