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
    fpki_item *items;
    uint32_t count;
    fpki_node *nodes;
    uint32_t node_count;
} plan;

/* The waiting list is compacted as runs leave it: up to `kept` it is final, and from `unread` on
 * it is untouched. */
typedef struct workshop {
    fpki_dynamic *tree;
    plan plans[FPKI_CLUSTERS_AT_ONCE];
    uint32_t plan_count;
    uint32_t kept, unread;
    fpki_node *scratch;
    uint32_t scratch_capacity;
} workshop;

static void build_plan(void *data, uint32_t i) {
    plan *job = (plan *)data + i;
    /* One level is left free for insertions. */
    const uint32_t depth = (job->cluster == FPKI_TOP ? FPKI_TOP_DEPTH : FPKI_CLUSTER_DEPTH) - 1;
    const fpki_build build = {job->items, job->count, FPKI_LEAF_ITEM, depth, {0}, job->nodes};
    job->node_count = fpki_kernels_in_use()->build_tree(&build);
}

static void keep_waiting(workshop *shop, uint32_t end) {
    fpki_dynamic *tree = shop->tree;
    for (; shop->unread < end; shop->unread++, shop->kept++) {
        tree->waiting[shop->kept] = tree->waiting[shop->unread];
        tree->places[fpki_id_slot(tree->waiting[shop->kept].id)] = FPKI_WAITING | shop->kept;
    }
}

/* Builds the plans in scratch memory, and makes room for their nodes. */
static bool build_plans(workshop *shop) {
    size_t most = 0;
    for (uint32_t i = 0; i < shop->plan_count; i++) {
        most += fpki_most_nodes(shop->plans[i].count, FPKI_LEAF_ITEM);
    }
    fpki_node *nodes = fpki_grow(&shop->tree->allocator, shop->scratch, &shop->scratch_capacity, 0,
                                 most, sizeof *nodes);
    if (nodes == NULL) {
        return false;
    }
    shop->scratch = nodes;
    for (uint32_t i = 0; i < shop->plan_count; i++) {
        shop->plans[i].nodes = nodes;
        nodes += fpki_most_nodes(shop->plans[i].count, FPKI_LEAF_ITEM);
    }
    fpki_for_each(&shop->tree->jobs, shop->plan_count, build_plan, shop->plans);
    size_t needed = 0;
    for (uint32_t i = 0; i < shop->plan_count; i++) {
        needed += shop->plans[i].node_count + 1;
    }
    return fpki_nodes_reserve(shop->tree, needed);
}

static bool carry_out(workshop *shop) {
    if (shop->plan_count > 0 && !build_plans(shop)) {
        return false;
    }
    for (uint32_t i = 0; i < shop->plan_count; i++) {
        const plan *job = &shop->plans[i];
        fpki_cluster_graft(shop->tree, job->cluster, job->nodes, job->count);
        keep_waiting(shop, (uint32_t)(job->items - shop->tree->waiting));
        shop->unread += job->count;
    }
    shop->plan_count = 0;
    return true;
}

static bool settle(void *context, uint32_t cell, fpki_item *items, uint32_t count) {
    workshop *shop = context;
    uint32_t cluster = 0;
    if (!fpki_cell_cluster(shop->tree, cell, &cluster)) {
        return false;
    }
    shop->plans[shop->plan_count++] = (plan){cluster, items, count, NULL, 0};
    /* Without jobs, each is built at once, while its items are in the cache. */
    const bool gathers = shop->tree->jobs.parallel_for != NULL;
    return (gathers && shop->plan_count < FPKI_CLUSTERS_AT_ONCE) || carry_out(shop);
}

/* Plans clusters for the waiting items from `first` on, which all belong in the cell. */
static bool plan_cell(workshop *shop, uint32_t cell, uint32_t first) {
    const fpki_division division = {FPKI_CLUSTER_SIZE, settle, shop};
    return fpki_cell_divide(shop->tree, cell, shop->tree->waiting + first,
                            shop->tree->waiting_count - first, &division);
}

static bool close_shop(workshop *shop, bool planned) {
    const bool done = planned && carry_out(shop);
    keep_waiting(shop, shop->tree->waiting_count);
    shop->tree->waiting_count = shop->kept;
    fpki_release(&shop->tree->allocator, shop->scratch, shop->scratch_capacity, sizeof(fpki_node));
    return done;
}

/* Moves the strays among the waiting items from `first` on to the front; returns their end. */
static uint32_t set_strays_apart(fpki_dynamic *tree, const fpki_cell *cell, uint32_t first) {
    for (uint32_t i = first; i < tree->waiting_count; i++) {
        if (!fpki_cell_holds(cell, &tree->waiting[i])) {
            const fpki_item stray = tree->waiting[i];
            tree->waiting[i] = tree->waiting[first];
            tree->waiting[first++] = stray;
        }
    }
    return first;
}

static bool plan_cluster(workshop *shop, uint32_t cluster) {
    fpki_dynamic *tree = shop->tree;
    const uint32_t cell = tree->clusters[cluster].cell;
    const uint32_t first = tree->waiting_count;
    tree->credit -= tree->clusters[cluster].count;
    fpki_cluster_dissolve(tree, cluster);
    if (cell == FPKI_NONE) {
        fpki_cluster_destroy(tree, cluster);
        tree->retired_count--;
        return true;
    }
    return plan_cell(shop, cell, set_strays_apart(tree, &tree->cells[cell], first));
}

bool fpki_rebuild_clusters(fpki_dynamic *tree, const uint32_t *clusters, uint32_t count) {
    uint32_t items = 0;
    for (uint32_t i = 0; i < count; i++) {
        items += tree->clusters[clusters[i]].count;
    }
    workshop shop = {.tree = tree, .kept = tree->waiting_count, .unread = tree->waiting_count};
    bool planned = fpki_dynamic_reserve(tree, items);
    for (uint32_t i = 0; i < count; i++) {
        if (planned) {
            planned = plan_cluster(&shop, clusters[i]);
        } else {
            fpki_cluster_mark_worn(tree, clusters[i]);
        }
    }
    return close_shop(&shop, planned);
}

/* Moves every item to the waiting list, and forgets all nodes, clusters and cells. */
static void dissolve_all(fpki_dynamic *tree) {
    for (uint32_t cluster = FPKI_TOP + 1; cluster < tree->cluster_end; cluster++) {
        fpki_cluster_dissolve(tree, cluster);
    }
    tree->clusters[FPKI_TOP] = (fpki_cluster){.root = FPKI_NONE};
    tree->cluster_end = FPKI_TOP + 1;
    tree->node_end = tree->node_count = tree->cell_count = 0;
    tree->worn_count = tree->retired_count = 0;
    tree->free_node = tree->free_cluster = FPKI_NONE;
    tree->top_is_incomplete = true;
}

bool fpki_rebuild_all(fpki_dynamic *tree) {
    if (!fpki_dynamic_reserve(tree, tree->count)) {
        return false;
    }
    dissolve_all(tree);
    workshop shop = {.tree = tree};
    const bool planned = fpki_cells_reset(tree) &&
                         fpki_nodes_reserve(tree, tree->waiting_count / ITEMS_A_NODE) &&
                         plan_cell(&shop, 0, 0);
    const bool done = close_shop(&shop, planned);
    tree->churn = 0;
    return done;
}

static uint32_t gather_clusters(fpki_dynamic *tree, fpki_item *items) {
    uint32_t count = 0;
    for (uint32_t cluster = FPKI_TOP + 1; cluster < tree->cluster_end; cluster++) {
        const uint32_t root = tree->clusters[cluster].root;
        if (root != FPKI_NONE && (!tree->states[root].stale || fpki_refit(tree, root))) {
            fpki_item_set(&items[count++], fpki_node_bounds(&tree->nodes[root].node), root);
        }
    }
    return count;
}

bool fpki_rebuild_top(fpki_dynamic *tree) {
    fpki_item *items = fpki_allocate(&tree->allocator, tree->cluster_end, sizeof *items);
    if (items == NULL) {
        return false;
    }
    workshop shop = {.tree = tree, .plan_count = 1};
    plan *top = &shop.plans[0];
    *top = (plan){FPKI_TOP, items, gather_clusters(tree, items), NULL, 0};
    const bool built = top->count == 0 || build_plans(&shop);
    if (built) {
        fpki_cluster_dissolve(tree, FPKI_TOP);
        if (top->count > 0) {
            fpki_cluster_graft(tree, FPKI_TOP, top->nodes, top->count);
        }
        tree->top_is_incomplete = false;
    }
    fpki_release(&tree->allocator, shop.scratch, shop.scratch_capacity, sizeof(fpki_node));
    fpki_release(&tree->allocator, items, tree->cluster_end, sizeof *items);
    return built;
}
