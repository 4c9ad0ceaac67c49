/* The edits of a dynamic tree, and the commit that decides what to repair. */
#include "bvh/dynamic_clusters.h"
#include "core/memory.h"

enum {
    /* What repairs may rebuild, in items: so many an edit, and a few a commit, so that a backlog
     * drains once the edits stop. */
    CREDIT_AN_EDIT = 3,
    CREDIT_A_COMMIT = 128,
    /* One commit rebuilds no more than this part of a large tree for mild wear. */
    MILD_REPAIR_DIVISOR = 8,
    /* Insertions may take a cluster this far before it is split. */
    MOST_IN_A_CLUSTER = FPKI_CLUSTER_SIZE + FPKI_CLUSTER_SIZE / 4,
    /* A waiting list this small is kept between commits, and so is one for a small part of the
     * items. */
    SMALL_LIST = 1024,
    SMALL_LIST_DIVISOR = 8
};

/* As a multiple of the tolerated wear. */
#define SEVERE_WEAR 4.0F

void fpki_dynamic_bvh_init(fpki_dynamic_bvh *bvh, const fpk_allocator *allocator,
                           const fpk_jobs *jobs) {
    *bvh = (fpki_dynamic_bvh){.bvh = fpki_bvh_make(NULL, FPKI_EMPTY_REF),
                              .allocator = *allocator,
                              .jobs = *jobs,
                              .free_node = FPKI_NONE,
                              .free_cluster = FPKI_NONE};
}

static void release_waiting(fpki_dynamic_bvh *bvh) {
    fpki_release(&bvh->allocator, bvh->pending, bvh->pending_capacity, sizeof(fpki_prim_ref));
    bvh->pending = NULL;
    bvh->pending_capacity = 0;
}

void fpki_dynamic_bvh_release(fpki_dynamic_bvh *bvh) {
    fpki_nodes_release(bvh);
    fpki_release(&bvh->allocator, bvh->clusters, bvh->cluster_capacity, sizeof(fpki_cluster));
    fpki_release(&bvh->allocator, bvh->cells, bvh->cell_capacity, sizeof(fpki_cell));
    release_waiting(bvh);
}

uint64_t fpki_dynamic_bvh_bytes(const fpki_dynamic_bvh *bvh) {
    return (uint64_t)bvh->node_capacity * (sizeof(fpki_layered_node) + sizeof(fpki_node_state)) +
           (uint64_t)bvh->cluster_capacity * sizeof(fpki_cluster) +
           (uint64_t)bvh->cell_capacity * sizeof(fpki_cell) +
           (uint64_t)bvh->pending_capacity * sizeof(fpki_prim_ref);
}

bool fpki_dynamic_bvh_reserve(fpki_dynamic_bvh *bvh, uint32_t count) {
    const size_t needed = (size_t)bvh->pending_count + count;
    if (needed <= bvh->pending_capacity) {
        return true;
    }
    /* It doubles, since it is given back at the commit. */
    fpki_prim_ref *prims =
        fpki_grow(&bvh->allocator, bvh->pending, &bvh->pending_capacity, bvh->pending_count,
                  needed + bvh->pending_count, sizeof *prims);
    bvh->pending = prims != NULL ? prims : bvh->pending;
    return prims != NULL;
}

void fpki_dynamic_bvh_add(fpki_dynamic_bvh *bvh, fpki_aabb bounds, uint32_t id) {
    bvh->locations[fpki_proxy_slot(id)] = FPKI_PENDING_BIT | bvh->pending_count;
    fpki_prim_ref_set(&bvh->pending[bvh->pending_count++], bounds, id);
    bvh->edits++;
}

void fpki_dynamic_bvh_remove(fpki_dynamic_bvh *bvh, uint32_t slot) {
    const fpki_location place = bvh->locations[slot];
    if ((place & FPKI_PENDING_BIT) != 0) {
        const fpki_prim_ref *last = &bvh->pending[--bvh->pending_count];
        bvh->locations[fpki_proxy_slot(last->id)] = place;
        bvh->pending[place ^ FPKI_PENDING_BIT] = *last;
    } else {
        fpki_cluster *cluster = &bvh->clusters[bvh->states[place / FPKI_BVH_WIDTH].cluster];
        fpki_clear_child(bvh, place);
        cluster->degradation += FPKI_DEGRADATION_PER_EDIT;
        cluster->count--;
        bvh->count--;
    }
    bvh->locations[slot] = FPKI_NO_LOCATION;
    bvh->edits++;
}

void fpki_dynamic_bvh_reinsert(fpki_dynamic_bvh *bvh, uint32_t slot, fpki_aabb bounds) {
    const fpki_location place = bvh->locations[slot];
    if ((place & FPKI_PENDING_BIT) != 0) {
        fpki_prim_ref *prim = &bvh->pending[place ^ FPKI_PENDING_BIT];
        fpki_prim_ref_set(prim, bounds, prim->id);
    } else if (fpki_dynamic_bvh_reserve(bvh, 1)) {
        const fpki_node_ref ref =
            bvh->nodes[place / FPKI_BVH_WIDTH].node.children[place % FPKI_BVH_WIDTH];
        fpki_dynamic_bvh_remove(bvh, slot);
        fpki_dynamic_bvh_add(bvh, bounds, ref & ~FPKI_LEAF_BIT);
    } else { /* without the memory to take it out, a leap is a move like any other */
        fpki_dynamic_bvh_update_in_place(bvh, place, bounds);
    }
}

static bool insert_last_waiting(fpki_dynamic_bvh *bvh) {
    const fpki_prim_ref *prim = &bvh->pending[bvh->pending_count - 1];
    uint32_t cluster = 0;
    if (!fpki_cell_cluster(bvh, fpki_cell_of(bvh, prim), &cluster) || !fpki_nodes_reserve(bvh, 2)) {
        return false;
    }
    if (bvh->clusters[cluster].count < MOST_IN_A_CLUSTER &&
        fpki_cluster_insert(bvh, cluster, FPKI_LEAF_BIT | prim->id, f32x8_load(prim))) {
        bvh->pending_count--;
        return true;
    }
    return fpki_rebuild_clusters(bvh, &cluster, 1);
}

static void refit_all(fpki_dynamic_bvh *bvh) {
    const uint32_t root = bvh->clusters[FPKI_TOP_CLUSTER].root;
    if (root != FPKI_NONE && bvh->states[root].dirty) {
        (void)fpki_refit(bvh, root);
    }
}

/* When most of the items are waiting, a new tree costs less than they would one by one. */
static bool admit_waiting(fpki_dynamic_bvh *bvh) {
    if (bvh->pending_count > bvh->count && !fpki_rebuild_all(bvh)) {
        return false;
    }
    while (bvh->pending_count > 0) {
        if (!insert_last_waiting(bvh)) {
            return false;
        }
    }
    refit_all(bvh);
    return true;
}

static uint32_t take_worn(fpki_dynamic_bvh *bvh) {
    const uint32_t cluster = bvh->rebuild_queue_head;
    bvh->rebuild_queue_head = bvh->clusters[cluster].next;
    bvh->clusters[cluster].needs_rebuild = false;
    bvh->rebuild_queue_length--;
    return cluster;
}

/* Rebuilds worn clusters, the longest worn first, as far as the credit goes. */
static bool repair(fpki_dynamic_bvh *bvh) {
    int64_t allowance = bvh->count / MILD_REPAIR_DIVISOR + FPKI_CLUSTER_SIZE;
    uint32_t unseen = bvh->rebuild_queue_length;
    while (unseen > 0 && bvh->repair_budget > 0) {
        uint32_t chosen[FPKI_CLUSTERS_AT_ONCE];
        uint32_t count = 0;
        for (int64_t repair_budget = bvh->repair_budget;
             unseen > 0 && repair_budget > 0 && count < FPKI_CLUSTERS_AT_ONCE; unseen--) {
            const uint32_t cluster = take_worn(bvh);
            if (allowance > 0 || fpki_degradation_exceeds(&bvh->clusters[cluster], SEVERE_WEAR)) {
                chosen[count++] = cluster;
                allowance -= bvh->clusters[cluster].count;
                repair_budget -= bvh->clusters[cluster].count;
            } else {
                fpki_cluster_queue_rebuild(bvh, cluster);
            }
        }
        if (!fpki_rebuild_clusters(bvh, chosen, count)) {
            return false;
        }
    }
    return true;
}

/* New cells are due when a good part of the old have split, emptied or swollen. The clusters of
 * the old ones then drain over the commits that follow. */
static bool renew_if_due(fpki_dynamic_bvh *bvh) {
    if (bvh->retired_count == 0 && bvh->cell_misfit > bvh->cell_count / 4 + 2 &&
        !fpki_cells_renew(bvh)) {
        return false;
    }
    if (bvh->retired_count > 0) {
        bvh->cell_misfit = 0;
    }
    return true;
}

static bool update_top(fpki_dynamic_bvh *bvh) {
    if ((bvh->top_is_incomplete || fpki_degradation_exceeds(&bvh->clusters[FPKI_TOP_CLUSTER], 1)) &&
        !fpki_rebuild_top(bvh)) {
        return false;
    }
    refit_all(bvh);
    return true;
}

/* A top tree of one cluster would only cost each ray a step. */
static fpki_node_ref entry_of(const fpki_dynamic_bvh *bvh) {
    const uint32_t root = bvh->clusters[FPKI_TOP_CLUSTER].root;
    if (root == FPKI_NONE) {
        return FPKI_EMPTY_REF;
    }
    const fpki_node_ref *children = bvh->nodes[root].node.children;
    fpki_node_ref only = FPKI_EMPTY_REF;
    for (size_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        if (children[lane] != FPKI_EMPTY_REF) {
            only = only == FPKI_EMPTY_REF ? children[lane] : fpki_dynamic_node_ref(root);
        }
    }
    return only;
}

bool fpki_dynamic_bvh_commit(fpki_dynamic_bvh *bvh) {
    if (bvh->edits == 0 && bvh->rebuild_queue_length == 0) {
        return true;
    }
    uint32_t top = 0;
    if (bvh->cluster_end == 0 && !fpki_cluster_create(bvh, FPKI_NONE, &top)) {
        return false;
    }
    const int64_t debt = bvh->repair_budget < 0 ? bvh->repair_budget : 0;
    bvh->repair_budget = debt + (int64_t)bvh->edits * CREDIT_AN_EDIT + CREDIT_A_COMMIT;
    bvh->edits |= 1; /* so that a commit that fails below is not skipped next time */
    if (!admit_waiting(bvh) || !renew_if_due(bvh) || !repair(bvh) || !admit_waiting(bvh) ||
        !update_top(bvh)) {
        return false;
    }
    if (bvh->pending_capacity > SMALL_LIST + bvh->count / SMALL_LIST_DIVISOR) {
        release_waiting(bvh);
    }
    bvh->edits = 0;
    bvh->bvh = fpki_bvh_make(bvh->nodes, entry_of(bvh));
    return true;
}
