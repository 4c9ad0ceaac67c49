#include "bvh/dynamic_top.h"

#include "bvh/dynamic_build.h"
#include "bvh/dynamic_clusters.h"
#include "bvh/dynamic_insert.h"
#include "bvh/dynamic_memory.h"
#include "bvh/dynamic_refit.h"
#include "core/memory.h"

enum {
    STEPS_PER_CLUSTER = 256, /* more than a whole plan takes */
    PREFETCH_DISTANCE = 4    /* in clusters */
};

static fpki_aabb root_bounds(const fpki_dynamic_bvh *bvh, const fpki_cluster *cluster) {
    return fpki_node_aabb(&bvh->nodes[cluster->root].node);
}

static void prefetch_root(const fpki_dynamic_bvh *bvh, uint32_t cluster) {
    const uint32_t root = bvh->clusters[cluster].root;
    if (root != FPKI_NONE) {
        fpki_prefetch_bytes(&bvh->nodes[root], sizeof(fpki_layered_node));
    }
}

/* The plan's IDs are cluster indices until it is finished. */
static uint32_t take_snapshot(fpki_dynamic_bvh *bvh, fpki_prim_ref *prims) {
    uint32_t count = 0;
    for (uint32_t i = FPKI_TOP_CLUSTER + 1; i < bvh->cluster_end; i++) {
        fpki_cluster *cluster = &bvh->clusters[i];
        if (i + PREFETCH_DISTANCE < bvh->cluster_end) {
            prefetch_root(bvh, i + PREFETCH_DISTANCE);
        }
        if (cluster->root != FPKI_NONE &&
            (!bvh->states[cluster->root].dirty || fpki_refit(bvh, cluster->root))) {
            fpki_prim_ref_set(&prims[count++], root_bounds(bvh, cluster), i);
            cluster->is_in_top_plan = true;
        }
    }
    return count;
}

/* The allocation holds the primitives, the scratch memory and the planned nodes, in that order. */
static bool start_plan(fpki_dynamic_bvh *bvh) {
    const size_t scratch_end =
        bvh->cluster_end * sizeof(fpki_prim_ref) + fpki_planner()->scratch_size(bvh->cluster_end);
    const size_t size = scratch_end + bvh->cluster_end * sizeof(fpki_planned_node);
    void *memory = fpki_allocate(&bvh->allocator, size, 1);
    if (memory == NULL) {
        return false;
    }
    bvh->top_plan_bytes = size;
    bvh->top_plan = (fpki_plan){.prims = memory,
                                .nodes = (void *)((char *)memory + scratch_end),
                                .count = take_snapshot(bvh, memory),
                                .max_depth = FPKI_TOP_DEPTH - 1}; /* one is left for insertions */
    return true;
}

/* Gives each planned lane its cluster's present root and AABB, or none if the root has gone. */
static void update_snapshot(fpki_dynamic_bvh *bvh) {
    const fpki_plan *plan = &bvh->top_plan;
    for (uint32_t i = 0; i < plan->count; i++) {
        if (i + PREFETCH_DISTANCE < plan->count) {
            prefetch_root(bvh, plan->prims[i + PREFETCH_DISTANCE].id);
        }
        const fpki_cluster *cluster = &bvh->clusters[plan->prims[i].id];
        if (cluster->is_in_top_plan) {
            fpki_prim_ref_set(&plan->prims[i], root_bounds(bvh, cluster), cluster->root);
        } else {
            fpki_prim_ref_set(&plan->prims[i], fpki_aabb_empty(), FPKI_NONE);
        }
    }
}

static bool has_unplanned_root(const fpki_cluster *cluster) {
    return cluster->root != FPKI_NONE && !cluster->is_in_top_plan;
}

/* Replaces the top cluster, and inserts the clusters that are newer than the plan. */
static bool apply_plan(fpki_dynamic_bvh *bvh) {
    size_t unplanned_count = 0;
    for (uint32_t i = FPKI_TOP_CLUSTER + 1; i < bvh->cluster_end; i++) {
        unplanned_count += has_unplanned_root(&bvh->clusters[i]);
    }
    if (!fpki_reserve_nodes(bvh, bvh->top_plan.node_count + unplanned_count + 1)) {
        return false;
    }
    update_snapshot(bvh);
    fpki_write_top(bvh, &bvh->top_plan);
    (void)fpki_refit(bvh, bvh->clusters[FPKI_TOP_CLUSTER].root);
    for (uint32_t i = FPKI_TOP_CLUSTER + 1; i < bvh->cluster_end; i++) {
        const fpki_cluster *cluster = &bvh->clusters[i];
        if (has_unplanned_root(cluster)) {
            fpki_insert_cluster_root(bvh, cluster->root, root_bounds(bvh, cluster));
        }
    }
    return true;
}

bool fpki_rebuild_top(fpki_dynamic_bvh *bvh, int64_t steps) {
    /* A commit that can pay for a whole plan has no use for an old snapshot. */
    if (bvh->top_is_incomplete || steps / STEPS_PER_CLUSTER >= bvh->cluster_end) {
        fpki_release_top_plan(bvh);
        steps = INT64_MAX;
    }
    fpki_plan *plan = &bvh->top_plan;
    if (plan->prims == NULL && !start_plan(bvh)) {
        return false;
    }
    bool applied = true;
    if (plan->count == 0) {
        fpki_cluster_dissolve(bvh, FPKI_TOP_CLUSTER);
    } else if (fpki_planner()->plan(plan, plan->prims + plan->count, steps)) {
        applied = apply_plan(bvh);
    } else {
        return true;
    }
    bvh->top_is_incomplete &= !applied;
    fpki_release_top_plan(bvh);
    return applied;
}
