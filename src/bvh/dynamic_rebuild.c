#include "bvh/dynamic_rebuild.h"

#include "bvh/dynamic_build.h"
#include "bvh/dynamic_cells.h"
#include "bvh/dynamic_clusters.h"
#include "bvh/dynamic_distribute.h"
#include "bvh/dynamic_memory.h"
#include "core/memory.h"

/* Clusters that are built together, so that jobs can share them. Their proxies are ranges of the
 * pending list from `first` on, in order. */
typedef struct rebuild_batch {
    fpki_dynamic_bvh *bvh;
    uint32_t first;
    fpki_cluster_build *builds;
    uint32_t build_count, build_capacity;
} rebuild_batch;

static bool queue_build(void *context, uint32_t cell, fpki_prim_ref *prims, uint32_t count) {
    rebuild_batch *batch = context;
    fpki_cluster_build *builds =
        fpki_grow(&batch->bvh->allocator, batch->builds, &batch->build_capacity, batch->build_count,
                  batch->build_count + FPKI_REBUILD_BATCH_SIZE, sizeof *builds);
    if (builds == NULL) {
        return false;
    }
    batch->builds = builds;
    fpki_cluster_build *build = &builds[batch->build_count++];
    *build = (fpki_cluster_build){.plan = {.prims = prims, .count = count}};
    return fpki_cell_cluster(batch->bvh, cell, &build->cluster);
}

static fpki_cell_division division_into(rebuild_batch *batch) {
    return (fpki_cell_division){FPKI_CLUSTER_SIZE, queue_build, batch};
}

/* Moves the pending proxies from `begin` to `end` down to `kept`, and returns where they end. */
static uint32_t keep_pending(fpki_dynamic_bvh *bvh, uint32_t kept, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++, kept++) {
        bvh->pending[kept] = bvh->pending[i];
        bvh->locations[fpki_proxy_slot(bvh->pending[kept].id)] = FPKI_PENDING_BIT | kept;
    }
    return kept;
}

/* Builds the clusters if all were queued, and leaves the other proxies pending. */
static bool finish_batch(rebuild_batch *batch, bool queued) {
    fpki_dynamic_bvh *bvh = batch->bvh;
    const bool built = queued && (batch->build_count == 0 ||
                                  fpki_build_clusters(bvh, batch->builds, batch->build_count));
    uint32_t kept = batch->first;
    uint32_t unread = batch->first;
    for (uint32_t i = 0; built && i < batch->build_count; i++) {
        const fpki_plan *plan = &batch->builds[i].plan;
        const uint32_t first = (uint32_t)(plan->prims - bvh->pending);
        kept = keep_pending(bvh, kept, unread, first);
        unread = first + plan->count;
    }
    bvh->pending_count = keep_pending(bvh, kept, unread, bvh->pending_count);
    fpki_release(&bvh->allocator, batch->builds, batch->build_capacity, sizeof *batch->builds);
    return built;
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
    const uint32_t inside = partition_outsiders(bvh, &bvh->cells[cell], first);
    const fpki_cell_division division = division_into(batch);
    /* Before the first proxy there is no array, and C forbids even NULL + 0. */
    fpki_prim_ref *proxies = bvh->pending != NULL ? bvh->pending + inside : NULL;
    return fpki_cell_divide(bvh, cell, proxies, bvh->pending_count - inside, &division);
}

bool fpki_rebuild_clusters(fpki_dynamic_bvh *bvh, const uint32_t *clusters, uint32_t count) {
    uint32_t proxy_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        proxy_count += bvh->clusters[clusters[i]].count;
    }
    rebuild_batch batch = {.bvh = bvh, .first = bvh->pending_count};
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
    fpki_release_renewal(bvh);
    fpki_release_top_plan(bvh);
}

bool fpki_rebuild_all(fpki_dynamic_bvh *bvh) {
    if (!fpki_reserve_pending(bvh, bvh->count)) {
        return false;
    }
    dissolve_all(bvh);
    rebuild_batch batch = {.bvh = bvh};
    const fpki_cell_division division = division_into(&batch);
    const bool queued = fpki_cells_reset(bvh) && fpki_distribute_pending(bvh, &division);
    const bool done = finish_batch(&batch, queued);
    bvh->cell_misfit = 0;
    return done;
}
