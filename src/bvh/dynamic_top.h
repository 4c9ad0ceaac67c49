/* Rebuilds the top cluster. Planning takes time in proportion to the whole BVH, so it is spread
 * over commits, on a snapshot of the clusters' AABBs, while the old top cluster stays in use. */
#ifndef FPK_BVH_DYNAMIC_TOP_H
#define FPK_BVH_DYNAMIC_TOP_H

#include "bvh/dynamic_data.h"

/* Starts a rebuild or goes on with one, for about `steps` of the planner's steps. An incomplete top
 * cluster is rebuilt at once. Returns false if memory ran out, and leaves the top cluster as it
 * was. */
bool fpki_rebuild_top(fpki_dynamic_bvh *bvh, int64_t steps);

#endif
