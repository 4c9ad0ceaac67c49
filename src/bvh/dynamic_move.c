#include "bvh/dynamic_move.h"

#include "bvh/dynamic_bvh.h"
#include "bvh/dynamic_clusters.h"
#include "bvh/dynamic_refit.h"
#include "core/assert.h"

/* A change to one lane of a node. */
typedef struct lane_change {
    /* First the lane's new AABB. Once that is stored, the union of the old and the new. */
    fpki_aabb bounds;
    fpki_dynamic_bvh *bvh;
    fpki_location location;
} lane_change;

FPKI_INLINE void store_lane(lane_change *change) {
    fpki_bvh_node *node = &change->bvh->nodes[change->location / FPKI_BVH_WIDTH].node;
    const fpki_aabb before = fpki_child_aabb(node, change->location % FPKI_BVH_WIDTH);
    fpki_set_child_aabb(node, change->location % FPKI_BVH_WIDTH, change->bounds);
    change->bounds = f32x8_max(change->bounds, before);
}

/* Replaces stored changes by the new AABBs of their nodes, and drops those with no more to do. A
 * node keeps its AABB if the lane reaches none of its faces, and did not before. A dirty node is
 * left to the commit. The outcome is unpredictable, so nothing branches on it. */
static size_t keep_changed_nodes(lane_change *changes, size_t count) {
    const uint32_t face_lanes = 0x77;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const lane_change change = changes[i];
        const uint32_t index = change.location / FPKI_BVH_WIDTH;
        const fpki_aabb bounds = fpki_node_aabb(&change.bvh->nodes[index].node);
        const bool has_changed = (f32x8_le(bounds, change.bounds) & face_lanes) != 0;
        changes[kept] = (lane_change){bounds, change.bvh, change.location};
        kept += has_changed & !change.bvh->states[index].dirty;
    }
    return kept;
}

/* Records each node's growth, and readdresses its new AABB to its lane in its parent. A cluster's
 * root is left to the commit, which reviews the cluster. */
static size_t pass_to_parents(lane_change *changes, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        fpki_dynamic_bvh *bvh = changes[i].bvh;
        const uint32_t index = changes[i].location / FPKI_BVH_WIDTH;
        fpki_node_state *state = &bvh->states[index];
        const fpki_cluster *cluster = &bvh->clusters[state->cluster];
        if (FPKI_UNLIKELY(cluster->root == index)) {
            fpki_mark_dirty(bvh, index);
            continue;
        }
        fpki_dynamic_bvh_prefetch(bvh, state->parent);
        fpki_record_growth(bvh, state, changes[i].bounds);
        changes[kept++] = (lane_change){changes[i].bounds, bvh, state->parent};
        if (FPKI_UNLIKELY(fpki_degradation_exceeds(cluster, 1))) {
            fpki_cluster_queue_rebuild(bvh, state->cluster);
        }
    }
    return kept;
}

/* The paths climb together, a level at a time, so that their cache misses overlap. */
void fpki_move_and_refit(const fpki_proxy_move *moves, size_t count) {
    FPKI_ASSERT(count <= FPKI_MOVE_BLOCK_SIZE);
    lane_change changes[FPKI_MOVE_BLOCK_SIZE];
    size_t change_count = 0;
    for (const fpki_proxy_move *move = moves; move < moves + count; move++) {
        const fpki_location location = move->bvh->locations[move->slot];
        if (fpki_can_move_in_place(move->bvh, location, move->bounds)) {
            changes[change_count] = (lane_change){move->bounds, move->bvh, location};
            store_lane(&changes[change_count++]);
            move->bvh->edits++;
        } else {
            fpki_dynamic_bvh_reinsert(move->bvh, move->slot, move->bounds);
        }
    }
    while (change_count > 0) {
        change_count = pass_to_parents(changes, keep_changed_nodes(changes, change_count));
        for (size_t i = 0; i < change_count; i++) {
            store_lane(&changes[i]);
        }
    }
}
