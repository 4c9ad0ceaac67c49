/* Refits the dirty paths of a dynamic BVH, and measures how far its clusters have degraded. */
#ifndef FPK_BVH_DYNAMIC_REFIT_H
#define FPK_BVH_DYNAMIC_REFIT_H

#include "bvh/dynamic_data.h"

/* Updates the dirty AABBs and layer masks in a subtree, frees the nodes that are empty, and queues
 * the clusters that need a rebuild. Returns false if the subtree's own root was freed. */
bool fpki_refit(fpki_dynamic_bvh *bvh, uint32_t node);

#endif
