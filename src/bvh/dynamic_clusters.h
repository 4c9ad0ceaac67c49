/* The clusters of a dynamic BVH: their pool, the rebuild queue, and emptying a cluster. */
#ifndef FPK_BVH_DYNAMIC_CLUSTERS_H
#define FPK_BVH_DYNAMIC_CLUSTERS_H

#include "bvh/dynamic_data.h"

/* Returns the index of an empty cluster, which must have been reserved. */
uint32_t fpki_cluster_allocate(fpki_dynamic_bvh *bvh, uint32_t cell);

/* The cluster must have been dissolved. */
void fpki_cluster_free(fpki_dynamic_bvh *bvh, uint32_t cluster);

/* Appends the cluster to the rebuild queue, unless it is there already. */
void fpki_cluster_queue_rebuild(fpki_dynamic_bvh *bvh, uint32_t cluster);

/* Removes and returns the cluster that has been queued longest. */
uint32_t fpki_cluster_dequeue_rebuild(fpki_dynamic_bvh *bvh);

/* Takes the cluster from its cell, and queues the rebuild that will move its proxies out. */
void fpki_cluster_retire(fpki_dynamic_bvh *bvh, uint32_t cluster);

/* Frees all of the cluster's nodes but an empty root, and appends its proxies to the pending list,
 * which must have room. The caller updates their locations. */
void fpki_cluster_dissolve(fpki_dynamic_bvh *bvh, uint32_t cluster);

#endif
