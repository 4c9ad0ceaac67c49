#include "bvh/dynamic_bvh.h"

#include "core/assert.h"

void fpki_dynamic_bvh_init(fpki_dynamic_bvh *bvh, const fpk_allocator *allocator,
                           const fpk_jobs *jobs) {
    *bvh = (fpki_dynamic_bvh){.committed = fpki_bvh_make(NULL, FPKI_EMPTY_REF),
                              .allocator = *allocator,
                              .jobs = *jobs,
                              .free_node = FPKI_NONE,
                              .free_cluster = FPKI_NONE};
}

void fpki_dynamic_bvh_add(fpki_dynamic_bvh *bvh, fpki_aabb bounds, uint32_t id) {
    FPKI_ASSERT(bvh->pending_count < bvh->pending_capacity);
    bvh->locations[fpki_proxy_slot(id)] = FPKI_PENDING_BIT | bvh->pending_count;
    fpki_prim_ref_set(&bvh->pending[bvh->pending_count++], bounds, id);
    bvh->edits++;
}

void fpki_dynamic_bvh_remove(fpki_dynamic_bvh *bvh, uint32_t slot) {
    const fpki_location location = bvh->locations[slot];
    FPKI_ASSERT(location != FPKI_NO_LOCATION);
    if ((location & FPKI_PENDING_BIT) != 0) {
        const fpki_prim_ref *last = &bvh->pending[--bvh->pending_count];
        bvh->locations[fpki_proxy_slot(last->id)] = location;
        bvh->pending[location ^ FPKI_PENDING_BIT] = *last;
    } else {
        fpki_cluster *cluster = &bvh->clusters[bvh->states[location / FPKI_BVH_WIDTH].cluster];
        fpki_clear_child(bvh, location);
        cluster->degradation +=
            FPKI_DEGRADATION_PER_EDIT + FPKI_DEGRADATION_PER_NODE * FPKI_NODES_PER_PROXY;
        cluster->count--;
        bvh->count--;
    }
    bvh->locations[slot] = FPKI_NO_LOCATION;
    bvh->edits++;
}

void fpki_dynamic_bvh_reinsert(fpki_dynamic_bvh *bvh, uint32_t slot, fpki_aabb bounds) {
    const fpki_location location = bvh->locations[slot];
    FPKI_ASSERT(location != FPKI_NO_LOCATION);
    if ((location & FPKI_PENDING_BIT) != 0) {
        fpki_prim_ref *proxy = &bvh->pending[location ^ FPKI_PENDING_BIT];
        fpki_prim_ref_set(proxy, bounds, proxy->id);
    } else if (fpki_reserve_pending(bvh, 1)) {
        const fpki_node_ref leaf =
            bvh->nodes[location / FPKI_BVH_WIDTH].node.children[location % FPKI_BVH_WIDTH];
        fpki_dynamic_bvh_remove(bvh, slot);
        fpki_dynamic_bvh_add(bvh, bounds, leaf & ~FPKI_LEAF_BIT);
    } else {
        /* Without memory the proxy stays in its lane, which slows queries but is correct. */
        fpki_dynamic_bvh_update_in_place(bvh, location, bounds);
    }
}
