/* Rebuilds the clusters of a dynamic BVH. Each function returns false if memory ran out. Proxies
 * pass through the pending list, so a failure loses none: those that are left stay pending. */
#ifndef FPK_BVH_DYNAMIC_REBUILD_H
#define FPK_BVH_DYNAMIC_REBUILD_H

#include "bvh/dynamic_data.h"

enum { FPKI_REBUILD_BATCH_SIZE = 64 };

/* Rebuilds the clusters, and splits those that are too large. Proxies that have left their cells
 * stay pending, and so do all the proxies of a retired cluster. */
bool fpki_rebuild_clusters(fpki_dynamic_bvh *bvh, const uint32_t *clusters, uint32_t count);

/* Makes new cells and clusters for all proxies, pending ones included. fpki_rebuild_top must follow
 * before any query. */
bool fpki_rebuild_all(fpki_dynamic_bvh *bvh);

#endif
