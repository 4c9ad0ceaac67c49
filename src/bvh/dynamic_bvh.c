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

void fpki_dynamic_init(fpki_dynamic *tree, const fpk_allocator *allocator, const fpk_jobs *jobs) {
    *tree = (fpki_dynamic){.tree = fpki_tree_make(NULL, FPKI_NO_LINK),
                           .allocator = *allocator,
                           .jobs = *jobs,
                           .free_node = FPKI_NONE,
                           .free_cluster = FPKI_NONE};
}

static void release_waiting(fpki_dynamic *tree) {
    fpki_release(&tree->allocator, tree->waiting, tree->waiting_capacity, sizeof(fpki_item));
    tree->waiting = NULL;
    tree->waiting_capacity = 0;
}

void fpki_dynamic_release(fpki_dynamic *tree) {
    fpki_nodes_release(tree);
    fpki_release(&tree->allocator, tree->clusters, tree->cluster_capacity, sizeof(fpki_cluster));
    fpki_release(&tree->allocator, tree->cells, tree->cell_capacity, sizeof(fpki_cell));
    release_waiting(tree);
}

uint64_t fpki_dynamic_bytes(const fpki_dynamic *tree) {
    return (uint64_t)tree->node_capacity * (sizeof(fpki_layered_node) + sizeof(fpki_node_state)) +
           (uint64_t)tree->cluster_capacity * sizeof(fpki_cluster) +
           (uint64_t)tree->cell_capacity * sizeof(fpki_cell) +
           (uint64_t)tree->waiting_capacity * sizeof(fpki_item);
}

bool fpki_dynamic_reserve(fpki_dynamic *tree, uint32_t count) {
    const size_t needed = (size_t)tree->waiting_count + count;
    if (needed <= tree->waiting_capacity) {
        return true;
    }
    /* It doubles, since it is given back at the commit. */
    fpki_item *items = fpki_grow(&tree->allocator, tree->waiting, &tree->waiting_capacity,
                                 tree->waiting_count, needed + tree->waiting_count, sizeof *items);
    tree->waiting = items != NULL ? items : tree->waiting;
    return items != NULL;
}

void fpki_dynamic_add(fpki_dynamic *tree, fpki_bounds bounds, uint32_t id) {
    tree->places[fpki_id_slot(id)] = FPKI_WAITING | tree->waiting_count;
    fpki_item_set(&tree->waiting[tree->waiting_count++], bounds, id);
    tree->edits++;
}

void fpki_dynamic_remove(fpki_dynamic *tree, uint32_t slot) {
    const fpki_place place = tree->places[slot];
    if ((place & FPKI_WAITING) != 0) {
        const fpki_item *last = &tree->waiting[--tree->waiting_count];
        tree->places[fpki_id_slot(last->id)] = place;
        tree->waiting[place ^ FPKI_WAITING] = *last;
    } else {
        fpki_cluster *cluster = &tree->clusters[tree->states[place / FPKI_WIDTH].cluster];
        fpki_clear_lane(tree, place);
        cluster->wear += FPKI_TRAFFIC_WEAR;
        cluster->count--;
        tree->count--;
    }
    tree->places[slot] = FPKI_NOWHERE;
    tree->edits++;
}

void fpki_dynamic_leap(fpki_dynamic *tree, uint32_t slot, fpki_bounds bounds) {
    const fpki_place place = tree->places[slot];
    if ((place & FPKI_WAITING) != 0) {
        fpki_item *item = &tree->waiting[place ^ FPKI_WAITING];
        fpki_item_set(item, bounds, item->id);
    } else if (fpki_dynamic_reserve(tree, 1)) {
        const fpki_link link = tree->nodes[place / FPKI_WIDTH].node.links[place % FPKI_WIDTH];
        fpki_dynamic_remove(tree, slot);
        fpki_dynamic_add(tree, bounds, link & ~FPKI_LEAF);
    } else { /* without the memory to take it out, a leap is a move like any other */
        fpki_dynamic_nudge(tree, place, bounds);
    }
}

static bool insert_last_waiting(fpki_dynamic *tree) {
    const fpki_item *item = &tree->waiting[tree->waiting_count - 1];
    uint32_t cluster = 0;
    if (!fpki_cell_cluster(tree, fpki_cell_of(tree, item), &cluster) ||
        !fpki_nodes_reserve(tree, 2)) {
        return false;
    }
    if (tree->clusters[cluster].count < MOST_IN_A_CLUSTER &&
        fpki_cluster_insert(tree, cluster, FPKI_LEAF | item->id, f32x8_load(item))) {
        tree->waiting_count--;
        return true;
    }
    return fpki_rebuild_clusters(tree, &cluster, 1);
}

static void refit_all(fpki_dynamic *tree) {
    const uint32_t root = tree->clusters[FPKI_TOP].root;
    if (root != FPKI_NONE && tree->states[root].stale) {
        (void)fpki_refit(tree, root);
    }
}

/* When most of the items are waiting, a new tree costs less than they would one by one. */
static bool admit_waiting(fpki_dynamic *tree) {
    if (tree->waiting_count > tree->count && !fpki_rebuild_all(tree)) {
        return false;
    }
    while (tree->waiting_count > 0) {
        if (!insert_last_waiting(tree)) {
            return false;
        }
    }
    refit_all(tree);
    return true;
}

static uint32_t take_worn(fpki_dynamic *tree) {
    const uint32_t cluster = tree->first_worn;
    tree->first_worn = tree->clusters[cluster].next;
    tree->clusters[cluster].worn = false;
    tree->worn_count--;
    return cluster;
}

/* Rebuilds worn clusters, the longest worn first, as far as the credit goes. */
static bool repair(fpki_dynamic *tree) {
    int64_t allowance = tree->count / MILD_REPAIR_DIVISOR + FPKI_CLUSTER_SIZE;
    uint32_t unseen = tree->worn_count;
    while (unseen > 0 && tree->credit > 0) {
        uint32_t chosen[FPKI_CLUSTERS_AT_ONCE];
        uint32_t count = 0;
        for (int64_t credit = tree->credit;
             unseen > 0 && credit > 0 && count < FPKI_CLUSTERS_AT_ONCE; unseen--) {
            const uint32_t cluster = take_worn(tree);
            if (allowance > 0 || fpki_wear_exceeds(&tree->clusters[cluster], SEVERE_WEAR)) {
                chosen[count++] = cluster;
                allowance -= tree->clusters[cluster].count;
                credit -= tree->clusters[cluster].count;
            } else {
                fpki_cluster_mark_worn(tree, cluster);
            }
        }
        if (!fpki_rebuild_clusters(tree, chosen, count)) {
            return false;
        }
    }
    return true;
}

/* New cells are due when a good part of the old have split, emptied or swollen. The clusters of
 * the old ones then drain over the commits that follow. */
static bool renew_if_due(fpki_dynamic *tree) {
    if (tree->retired_count == 0 && tree->churn > tree->cell_count / 4 + 2 &&
        !fpki_cells_renew(tree)) {
        return false;
    }
    if (tree->retired_count > 0) {
        tree->churn = 0;
    }
    return true;
}

static bool update_top(fpki_dynamic *tree) {
    if ((tree->top_is_incomplete || fpki_wear_exceeds(&tree->clusters[FPKI_TOP], 1)) &&
        !fpki_rebuild_top(tree)) {
        return false;
    }
    refit_all(tree);
    return true;
}

/* A top tree of one cluster would only cost each ray a step. */
static fpki_link entry_of(const fpki_dynamic *tree) {
    const uint32_t root = tree->clusters[FPKI_TOP].root;
    if (root == FPKI_NONE) {
        return FPKI_NO_LINK;
    }
    const fpki_link *links = tree->nodes[root].node.links;
    fpki_link only = FPKI_NO_LINK;
    for (size_t lane = 0; lane < FPKI_WIDTH; lane++) {
        if (links[lane] != FPKI_NO_LINK) {
            only = only == FPKI_NO_LINK ? links[lane] : fpki_link_to(root);
        }
    }
    return only;
}

bool fpki_dynamic_commit(fpki_dynamic *tree) {
    if (tree->edits == 0 && tree->worn_count == 0) {
        return true;
    }
    uint32_t top = 0;
    if (tree->cluster_end == 0 && !fpki_cluster_create(tree, FPKI_NONE, &top)) {
        return false;
    }
    const int64_t debt = tree->credit < 0 ? tree->credit : 0;
    tree->credit = debt + (int64_t)tree->edits * CREDIT_AN_EDIT + CREDIT_A_COMMIT;
    tree->edits |= 1; /* so that a commit that fails below is not skipped next time */
    if (!admit_waiting(tree) || !renew_if_due(tree) || !repair(tree) || !admit_waiting(tree) ||
        !update_top(tree)) {
        return false;
    }
    if (tree->waiting_capacity > SMALL_LIST + tree->count / SMALL_LIST_DIVISOR) {
        release_waiting(tree);
    }
    tree->edits = 0;
    tree->tree = fpki_tree_make(tree->nodes, entry_of(tree));
    return true;
}
