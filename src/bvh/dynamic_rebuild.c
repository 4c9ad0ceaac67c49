/* Rebuilds clusters of a dynamic tree. Their items pass through the waiting list, so if memory
 * runs out halfway, those that are left simply go on waiting. */
#include "bvh/dynamic_clusters.h"
#include "core/jobs.h"
#include "core/memory.h"
#include "raycast/dispatch.h"

/* A bottom node holds about six items. This leaves room for the nodes above, and for churn. */
enum { ITEMS_A_NODE = 4 };

/* A cluster to build from a run of the waiting list. */
typedef struct plan {
    uint32_t cluster;
    fpki_prim_ref *prims;
    uint32_t count;
    fpki_bvh_node *nodes;
    uint32_t node_count;
} plan;

/* The waiting list is compacted as runs leave it: up to `kept` it is final, and from `unread` on
 * it is untouched. */
typedef struct workshop {
    fpki_dynamic_bvh *bvh;
    plan plans[FPKI_CLUSTERS_AT_ONCE];
    uint32_t plan_count;
    uint32_t kept, unread;
    fpki_bvh_node *scratch;
    uint32_t scratch_capacity;
} workshop;

static void build_plan(void *data, uint32_t i) {
    plan *job = (plan *)data + i;
    /* One level is left free for insertions. */
    const uint32_t depth =
        (job->cluster == FPKI_TOP_CLUSTER ? FPKI_TOP_DEPTH : FPKI_CLUSTER_DEPTH) - 1;
    const fpki_bvh_build_desc build = {job->prims, job->count, FPKI_LEAF_SINGLE,
                                       depth,      {0},        job->nodes};
    job->node_count = fpki_kernels_in_use()->build_tree(&build);
}

static void keep_waiting(workshop *shop, uint32_t end) {
    fpki_dynamic_bvh *bvh = shop->bvh;
    for (; shop->unread < end; shop->unread++, shop->kept++) {
        bvh->pending[shop->kept] = bvh->pending[shop->unread];
        bvh->locations[fpki_proxy_slot(bvh->pending[shop->kept].id)] =
            FPKI_PENDING_BIT | shop->kept;
    }
}

/* Builds the plans in scratch memory, and makes room for their nodes. */
static bool build_plans(workshop *shop) {
    size_t most = 0;
    for (uint32_t i = 0; i < shop->plan_count; i++) {
        most += fpki_bvh_max_nodes(shop->plans[i].count, FPKI_LEAF_SINGLE);
    }
    fpki_bvh_node *nodes = fpki_grow(&shop->bvh->allocator, shop->scratch, &shop->scratch_capacity,
                                     0, most, sizeof *nodes);
    if (nodes == NULL) {
        return false;
    }
    shop->scratch = nodes;
    for (uint32_t i = 0; i < shop->plan_count; i++) {
        shop->plans[i].nodes = nodes;
        nodes += fpki_bvh_max_nodes(shop->plans[i].count, FPKI_LEAF_SINGLE);
    }
    fpki_for_each(&shop->bvh->jobs, shop->plan_count, build_plan, shop->plans);
    size_t needed = 0;
    for (uint32_t i = 0; i < shop->plan_count; i++) {
        needed += shop->plans[i].node_count + 1;
    }
    return fpki_nodes_reserve(shop->bvh, needed);
}

static bool carry_out(workshop *shop) {
    if (shop->plan_count > 0 && !build_plans(shop)) {
        return false;
    }
    for (uint32_t i = 0; i < shop->plan_count; i++) {
        const plan *job = &shop->plans[i];
        fpki_cluster_attach_subtree(shop->bvh, job->cluster, job->nodes, job->count);
        keep_waiting(shop, (uint32_t)(job->prims - shop->bvh->pending));
        shop->unread += job->count;
    }
    shop->plan_count = 0;
    return true;
}

static bool settle(void *context, uint32_t cell, fpki_prim_ref *prims, uint32_t count) {
    workshop *shop = context;
    uint32_t cluster = 0;
    if (!fpki_cell_cluster(shop->bvh, cell, &cluster)) {
        return false;
    }
    shop->plans[shop->plan_count++] = (plan){cluster, prims, count, NULL, 0};
    /* Without jobs, each is built at once, while its items are in the cache. */
    const bool gathers = shop->bvh->jobs.parallel_for != NULL;
    return (gathers && shop->plan_count < FPKI_CLUSTERS_AT_ONCE) || carry_out(shop);
}

/* Plans clusters for the waiting items from `first` on, which all belong in the cell. */
static bool plan_cell(workshop *shop, uint32_t cell, uint32_t first) {
    const fpki_division division = {FPKI_CLUSTER_SIZE, settle, shop};
    return fpki_cell_divide(shop->bvh, cell, shop->bvh->pending + first,
                            shop->bvh->pending_count - first, &division);
}

static bool close_shop(workshop *shop, bool planned) {
    const bool done = planned && carry_out(shop);
    keep_waiting(shop, shop->bvh->pending_count);
    shop->bvh->pending_count = shop->kept;
    fpki_release(&shop->bvh->allocator, shop->scratch, shop->scratch_capacity,
                 sizeof(fpki_bvh_node));
    return done;
}

/* Moves the strays among the waiting items from `first` on to the front; returns their end. */
static uint32_t set_strays_apart(fpki_dynamic_bvh *bvh, const fpki_cell *cell, uint32_t first) {
    for (uint32_t i = first; i < bvh->pending_count; i++) {
        if (!fpki_cell_contains(cell, &bvh->pending[i])) {
            const fpki_prim_ref outside = bvh->pending[i];
            bvh->pending[i] = bvh->pending[first];
            bvh->pending[first++] = outside;
        }
    }
    return first;
}

static bool plan_cluster(workshop *shop, uint32_t cluster) {
    fpki_dynamic_bvh *bvh = shop->bvh;
    const uint32_t cell = bvh->clusters[cluster].cell;
    const uint32_t first = bvh->pending_count;
    bvh->repair_budget -= bvh->clusters[cluster].count;
    fpki_cluster_dissolve(bvh, cluster);
    if (cell == FPKI_NONE) {
        fpki_cluster_destroy(bvh, cluster);
        bvh->retired_count--;
        return true;
    }
    return plan_cell(shop, cell, set_strays_apart(bvh, &bvh->cells[cell], first));
}

bool fpki_rebuild_clusters(fpki_dynamic_bvh *bvh, const uint32_t *clusters, uint32_t count) {
    uint32_t prims = 0;
    for (uint32_t i = 0; i < count; i++) {
        prims += bvh->clusters[clusters[i]].count;
    }
    workshop shop = {.bvh = bvh, .kept = bvh->pending_count, .unread = bvh->pending_count};
    bool planned = fpki_dynamic_bvh_reserve(bvh, prims);
    for (uint32_t i = 0; i < count; i++) {
        if (planned) {
            planned = plan_cluster(&shop, clusters[i]);
        } else {
            fpki_cluster_queue_rebuild(bvh, clusters[i]);
        }
    }
    return close_shop(&shop, planned);
}

/* Moves every item to the waiting list, and forgets all nodes, clusters and cells. */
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
    if (!fpki_dynamic_bvh_reserve(bvh, bvh->count)) {
        return false;
    }
    dissolve_all(bvh);
    workshop shop = {.bvh = bvh};
    const bool planned = fpki_cells_reset(bvh) &&
                         fpki_nodes_reserve(bvh, bvh->pending_count / ITEMS_A_NODE) &&
                         plan_cell(&shop, 0, 0);
    const bool done = close_shop(&shop, planned);
    bvh->cell_misfit = 0;
    return done;
}

static uint32_t gather_clusters(fpki_dynamic_bvh *bvh, fpki_prim_ref *prims) {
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
    workshop shop = {.bvh = bvh, .plan_count = 1};
    plan *top = &shop.plans[0];
    *top = (plan){FPKI_TOP_CLUSTER, prims, gather_clusters(bvh, prims), NULL, 0};
    const bool built = top->count == 0 || build_plans(&shop);
    if (built) {
        fpki_cluster_dissolve(bvh, FPKI_TOP_CLUSTER);
        if (top->count > 0) {
            fpki_cluster_attach_subtree(bvh, FPKI_TOP_CLUSTER, top->nodes, top->count);
        }
        bvh->top_is_incomplete = false;
    }
    fpki_release(&bvh->allocator, shop.scratch, shop.scratch_capacity, sizeof(fpki_bvh_node));
    fpki_release(&bvh->allocator, prims, bvh->cluster_end, sizeof *prims);
    return built;
}
