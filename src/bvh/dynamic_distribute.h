/* The first step of a full rebuild: makes cells from a sample of the pending proxies, and sorts the
 * pending list by cell. That takes two passes, where splitting would take one a level. */
#ifndef FPK_BVH_DYNAMIC_DISTRIBUTE_H
#define FPK_BVH_DYNAMIC_DISTRIBUTE_H

#include "bvh/dynamic_cells.h"

/* Divides the BVH's only cell as fpki_cell_divide does for the whole pending list, which may move.
 * The caller updates the proxies' locations. */
bool fpki_distribute_pending(fpki_dynamic_bvh *bvh, const fpki_cell_division *division);

#endif
