#include "bvh/dynamic_clusters.h"

#include "bvh/dynamic_nodes.h"
#include "core/assert.h"

uint32_t fpki_cluster_allocate(fpki_dynamic_bvh *bvh, uint32_t cell) {
    uint32_t cluster = bvh->free_cluster;
    if (cluster != FPKI_NONE) {
        bvh->free_cluster = bvh->clusters[cluster].next;
    } else {
        FPKI_ASSERT(bvh->cluster_end < bvh->cluster_capacity);
        cluster = bvh->cluster_end++;
    }
    bvh->clusters[cluster] = (fpki_cluster){.root = FPKI_NONE, .cell = cell};
    return cluster;
}

void fpki_cluster_free(fpki_dynamic_bvh *bvh, uint32_t cluster) {
    FPKI_ASSERT(bvh->clusters[cluster].count == 0 && !bvh->clusters[cluster].needs_rebuild);
    if (bvh->clusters[cluster].root != FPKI_NONE) {
        fpki_node_free(bvh, bvh->clusters[cluster].root);
    }
    bvh->clusters[cluster].next = bvh->free_cluster;
    bvh->free_cluster = cluster;
}

void fpki_cluster_queue_rebuild(fpki_dynamic_bvh *bvh, uint32_t cluster) {
    if (bvh->clusters[cluster].needs_rebuild) {
        return;
    }
    bvh->clusters[cluster].needs_rebuild = true;
    bvh->clusters[cluster].next = FPKI_NONE;
    if (bvh->rebuild_queue_length++ == 0) {
        bvh->rebuild_queue_head = cluster;
    } else {
        bvh->clusters[bvh->rebuild_queue_tail].next = cluster;
    }
    bvh->rebuild_queue_tail = cluster;
}

uint32_t fpki_cluster_dequeue_rebuild(fpki_dynamic_bvh *bvh) {
    FPKI_ASSERT(bvh->rebuild_queue_length > 0);
    const uint32_t cluster = bvh->rebuild_queue_head;
    bvh->rebuild_queue_head = bvh->clusters[cluster].next;
    bvh->clusters[cluster].needs_rebuild = false;
    bvh->rebuild_queue_length--;
    return cluster;
}

void fpki_cluster_retire(fpki_dynamic_bvh *bvh, uint32_t cluster) {
    bvh->clusters[cluster].cell = FPKI_NONE;
    bvh->retired_count++;
    fpki_cluster_queue_rebuild(bvh, cluster);
}

static void dissolve_node(fpki_dynamic_bvh *bvh, uint32_t cluster, uint32_t index) {
    const fpki_bvh_node *node = &bvh->nodes[index].node;
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        if (fpki_is_node(node->children[lane])) {
            fpki_prefetch_bytes(fpki_node_at(bvh->nodes, node->children[lane]), sizeof *node);
        }
    }
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        const fpki_node_ref child = node->children[lane];
        if (fpki_is_leaf(child)) {
            FPKI_ASSERT(bvh->pending_count < bvh->pending_capacity);
            fpki_prim_ref_set(&bvh->pending[bvh->pending_count++], fpki_child_aabb(node, lane),
                              child & ~FPKI_LEAF_BIT);
        } else if (fpki_is_node(child)) {
            const uint32_t child_index = fpki_dynamic_node_index(child);
            bvh->states[child_index].parent = FPKI_NO_LOCATION;
            if (fpki_is_cluster_node(bvh, cluster, child)) {
                dissolve_node(bvh, cluster, child_index);
                fpki_node_free(bvh, child_index);
            }
        }
    }
}

void fpki_cluster_dissolve(fpki_dynamic_bvh *bvh, uint32_t cluster) {
    fpki_cluster *self = &bvh->clusters[cluster];
    if (self->root != FPKI_NONE) {
        dissolve_node(bvh, cluster, self->root);
        for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
            fpki_clear_child(bvh, self->root * FPKI_BVH_WIDTH + lane);
        }
        bvh->states[self->root].growth = 0;
    }
    bvh->count -= self->count;
    self->count = 0;
    self->degradation = 0;
}
