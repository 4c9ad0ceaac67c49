/* Inserts one member into a cluster. Each call may take two nodes, which must be reserved. */
#ifndef FPK_BVH_DYNAMIC_INSERT_H
#define FPK_BVH_DYNAMIC_INSERT_H

#include "bvh/dynamic_data.h"

/* Inserts a proxy where it enlarges the AABBs least. Returns false, and inserts nothing, if that
 * would make the cluster too deep. */
bool fpki_insert_proxy(fpki_dynamic_bvh *bvh, uint32_t cluster, const fpki_prim_ref *proxy);

/* Inserts a proxy into the first free lane, whatever its AABB. This always succeeds, and fills
 * each node before it takes another. */
void fpki_insert_proxy_anywhere(fpki_dynamic_bvh *bvh, uint32_t cluster,
                                const fpki_prim_ref *proxy);

/* Inserts a cluster's new root into the top cluster. This takes one node at most. */
void fpki_insert_cluster_root(fpki_dynamic_bvh *bvh, uint32_t root, fpki_aabb bounds);

#endif
